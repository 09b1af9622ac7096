/* For a default heap that is reached through its manager's operations. */
#pragma once

#include "kernel/malloc/entry.h"

HOT addr_t default_heap_alloc(bytes_t size, site_t site)
{
    return default_manager->ops->alloc(default_manager, size, MIN_ALIGN, site);
}

HOT void default_heap_free(addr_t start, site_t site)
{
    default_manager->ops->free(default_manager, start, site);
}
