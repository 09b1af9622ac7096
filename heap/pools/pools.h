/* A program's own pools. Their objects have no room for a header, so a table in `mem`'s pages has a
 * record for each, in address order. Every call is safe in an interrupt handler. */
#pragma once

#include "heap/site.h"

/* Starts afresh, after `mem` has. */
void pools_forget(void);

/* Drops the records of a range. `pools_add` then guards all of it. */
void pools_drop(struct range range);
void pools_add(struct range range);

/* False if there is no room for its record. */
bool pools_take(addr_t start, bytes_t size, site_t site);

/* Raises a finding, and changes nothing, unless an object has been taken at `start`. */
void pools_give(addr_t start, site_t site);
