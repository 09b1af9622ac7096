/* malloc() and free(). With nobody to tell and no other manager to ask, allocate() and release()
 * would only call the default heap; so these name its function directly. Each file of heaps/
 * includes this, and says which functions those are. */
#pragma once

#include <stdlib.h>

#include "kernel/malloc/allocation.h"
#include "kernel/malloc/observers.h"

HOT addr_t default_heap_alloc(bytes_t size, site_t site);
HOT void default_heap_free(addr_t start, site_t site);

PUBLIC void *malloc(size_t size)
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
