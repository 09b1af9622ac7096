/* malloc() over the guarded heap: the default. */
#include "heap/guarded/guarded.h"
#include "hal/mem.h"
#include "kernel/malloc/entry.h"
#include "kernel/ports/settings.h"

enum {
    LEAST_WIDE_LIMIT = 1 << 16 /* a smaller heap, as in a lab, is one whose bytes are counted */
};

static struct guarded heap;

struct manager *default_heap_start(struct range space)
{
    guarded_init(&heap, space, false);
    guarded_apply_settings(&heap);
    if (SETTING(wide_guards) && heap.limit >= LEAST_WIDE_LIMIT &&
        mem_region().end - space.end > heap.limit / 2)
        guarded_widen(&heap);
    return &heap.manager;
}

HOT addr_t default_heap_alloc(bytes_t size, site_t site)
{
    return guarded_alloc(&heap, size, MIN_ALIGN, site);
}

HOT void default_heap_free(addr_t start, site_t site)
{
    guarded_free(&heap, start, site);
}
