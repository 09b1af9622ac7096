#pragma once

#include "heap/objects/refcount.h"

/* Reports a wrong count, or else every leaked object. True if there is neither. */
bool counted_validate(struct refcount *heap, site_t site);
