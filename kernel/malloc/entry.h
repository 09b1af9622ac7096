/* malloc() and free(). They mean allocate() and release(), of allocation.h. But usually there is no
 * observer, and no second manager that a pointer could belong to; so, unless compiled for size,
 * they call the default heap directly. A malloc() that fails there is repeated by allocate(), which
 * reports it. Each file of heaps/ includes this, and supplies the two functions below. */
#pragma once

#include <stdlib.h>

#include "kernel/malloc/allocation.h"
#include "kernel/malloc/observers.h"

HOT addr_t default_heap_alloc(bytes_t size, site_t site);
HOT void default_heap_free(addr_t start, site_t site);

PUBLIC void *malloc(size_t size) __attribute__((alias("own_malloc")));

void *own_malloc(size_t size)
{
    addr_t start = !FOR_SIZE && likely(!observers) ? default_heap_alloc(size, CALLER) : 0;
    return likely(start) ? pointer_to(start) : allocate(size, MIN_ALIGN, CALLER);
}

PUBLIC void free(void *pointer)
{
    if (!FOR_SIZE && likely(pointer && !observers && !span_lookup))
        default_heap_free(address_of(pointer), CALLER);
    else
        release(pointer, CALLER);
}
