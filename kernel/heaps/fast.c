/* malloc() and free() over the `fast` manager. */
#include <stdlib.h>

#include "heap/fast.h"
#include "kernel/allocation.h"
#include "kernel/default_heap.h"

static struct {
    struct fast heap;
    bytes_t short_cut; /* its limit, or 0 while the short cut is closed */
} state;

struct manager *default_heap_start(struct range space)
{
    fast_init(&state.heap, space, false);
    return &state.heap.manager;
}

void default_heap_allow_short_cut(bool allowed)
{
    state.short_cut = allowed;
}

PUBLIC void *malloc(size_t size)
{
    addr_t start = 0;
    if (likely(state.short_cut) && !(start = fast_alloc_quickly(&state.heap, size)))
        start = fast_alloc_slowly(&state.heap, size);
    return likely(start) ? pointer_to(start) : allocate(size, MIN_ALIGN, CALLER);
}

PUBLIC void free(void *pointer)
{
    if (likely(state.short_cut && pointer && address_of(pointer) < state.heap.pool.bump))
        fast_free(&state.heap, address_of(pointer));
    else
        release(pointer, CALLER);
}
