/* malloc() and free() over the guarded heap: the default. */
#include <stdlib.h>
#include <string.h>

#include "heap/guarded_block.h"
#include "kernel/allocation.h"
#include "kernel/backtrace.h"
#include "kernel/default_heap.h"
#include "kernel/settings.h"

static struct guarded heap;

struct manager *default_heap_start(struct range space)
{
    guarded_init(&heap, space, false);
    if (!COMPACT && SETTING(frames) > 1)
        guarded_keep_callers(&heap, SETTING(frames) - 1, backtrace_callers);
    return &heap.manager;
}

void default_heap_allow_short_cut(bool allowed)
{
    guarded_allow_quick(&heap, allowed);
}

__attribute__((noinline)) static void *malloc_slowly(size_t size, site_t site)
{
    addr_t start = guarded_alloc_plainly(&heap, size, site);
    return likely(start) ? pointer_to(start) : allocate(size, MIN_ALIGN, site);
}

HOT void *malloc_at(size_t size, site_t site)
{
    addr_t start;
    if (likely(guarded_alloc_quickly(&heap, size, site, &start)))
        return pointer_to(start);
    return malloc_slowly(size, site);
}

HOT void free_at(void *pointer, site_t site)
{
    if (unlikely(!guarded_free_quickly(&heap, address_of(pointer), site)))
        release(pointer, site);
}

PUBLIC void *malloc(size_t size)
{
    return malloc_at(size, CALLER);
}

PUBLIC void free(void *pointer)
{
    free_at(pointer, CALLER);
}

void *default_heap_malloc(size_t size, site_t site)
{
    return malloc_at(size, site);
}

void *default_heap_realloc(void *pointer, size_t size, site_t site)
{
    addr_t start = address_of(pointer);
    if (COMPACT || unlikely(!heap.quick_granules || !size || !guarded_has_header(&heap, start) ||
                            !guarded_is_live(start, PLAIN_LEAD)))
        return reallocate(pointer, size, site);
    void *moved = default_heap_malloc(size, site);
    if (likely(moved)) {
        memcpy(moved, pointer, MIN(size, tag_length(WORD(start - PLAIN_LEAD)) - OVERHEAD));
        free_at(pointer, site);
    }
    return moved;
}
