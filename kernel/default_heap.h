/* The manager behind malloc(). Each file of kernel/heaps/ supplies this, and one is linked. */
#pragma once

#include "heap/manager.h"

/* `space` is the bottom of `mem`'s region. */
struct manager *default_heap_start(struct range space);

/* Whether malloc() and free() may go straight to the heap, past allocation.c. */
void default_heap_allow_short_cut(bool allowed);

/* malloc() and realloc(), short cut included, for a function that allocates on its caller's behalf.
 */
void *default_heap_malloc(size_t size, site_t site);
void *default_heap_realloc(void *pointer, size_t size, site_t site);
