/* Frees what the running task owns, each thing by its own manager. */
#pragma once

#include "heap/site.h"

void disposal_of_one(addr_t start, site_t site);
void disposal_of_all(site_t site);
