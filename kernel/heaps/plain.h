/* For a default heap without a short cut. Defines functions: include it once, from that file. */
#pragma once

#include <stdlib.h>

#include "kernel/allocation.h"
#include "kernel/default_heap.h"

void default_heap_allow_short_cut(bool allowed)
{
    (void)allowed;
}

PUBLIC void *malloc(size_t size)
{
    return allocate(size, MIN_ALIGN, CALLER);
}

PUBLIC void free(void *pointer)
{
    release(pointer, CALLER);
}

void *default_heap_malloc(size_t size, site_t site)
{
    return allocate(size, MIN_ALIGN, site);
}

void *default_heap_realloc(void *pointer, size_t size, site_t site)
{
    return reallocate(pointer, size, site);
}
