/* malloc() over the `fast` manager. */
#include "heap/chunks/fast.h"
#include "kernel/malloc/entry.h"

static struct fast heap;

struct manager *default_heap_start(struct range space)
{
    fast_init(&heap, space, false);
    return &heap.manager;
}

HOT addr_t default_heap_alloc(bytes_t size, site_t site)
{
    (void)site;
    return fast_alloc(&heap, size, MIN_ALIGN);
}

HOT void default_heap_free(addr_t start, site_t site)
{
    (void)site;
    fast_free(&heap, start);
}
