/* The manager behind malloc(). Each file of kernel/heaps/ supplies this, and one is linked. */
#pragma once

#include "heap/manager.h"

/* `space` is the bottom of `mem`'s region. */
struct manager *default_heap_start(struct range space);

/* Whether malloc() and free() may go straight to the heap, past allocation.c. */
void default_heap_allow_short_cut(bool allowed);
