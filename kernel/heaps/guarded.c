/* malloc() and free() over the guarded heap: the default. */
#include <stdlib.h>

#include "heap/guarded_block.h"
#include "kernel/allocation.h"
#include "kernel/backtrace.h"
#include "kernel/default_heap.h"
#include "kernel/settings.h"

static struct guarded heap;

struct manager *default_heap_start(struct range space)
{
    guarded_init(&heap, space, false);
    if (SETTING(frames) > 1)
        guarded_keep_callers(&heap, SETTING(frames) - 1, backtrace_callers);
    return &heap.manager;
}

void default_heap_allow_short_cut(bool allowed)
{
    guarded_allow_quick(&heap, allowed);
}

PUBLIC void *malloc(size_t size)
{
    addr_t start = guarded_alloc_quickly(&heap, size, CALLER);
    return likely(start) ? pointer_to(start) : allocate(size, MIN_ALIGN, CALLER);
}

PUBLIC void free(void *pointer)
{
    if (unlikely(!guarded_free_quickly(&heap, address_of(pointer), CALLER)))
        release(pointer, CALLER);
}
