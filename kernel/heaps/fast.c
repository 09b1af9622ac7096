/* malloc() and free() over the `fast` manager. */
#include <stdlib.h>
#include <string.h>

#include "heap/fast.h"
#include "kernel/allocation.h"
#include "kernel/default_heap.h"

/* The bounds are 0 while the short cut is closed. */
static struct {
    struct fast heap;
    bytes_t sizes, all_sizes;
    unsigned tags;
} state;

struct manager *default_heap_start(struct range space)
{
    fast_init(&state.heap, space, false);
    return &state.heap.manager;
}

void default_heap_allow_short_cut(bool allowed)
{
    state.sizes = allowed ? FAST_SMALL + 1 : 0;
    state.all_sizes = allowed ? POOL_MAX_BYTES - 16 : 0;
    state.tags = allowed ? FAST_SMALL_TAGS : 0;
}

TAIL_CALLED void *malloc_slowly(size_t size)
{
    addr_t chunk = 0;
    if (likely(size < state.all_sizes))
        chunk = pool_take_slowly(&state.heap.pool, fast_tag(size));
    return likely(chunk) ? pointer_to(chunk + TAG_BYTES) : allocate(size, MIN_ALIGN, CALLER);
}

TAIL_CALLED void free_anything(void *pointer)
{
    release(pointer, CALLER);
}

TAIL_CALLED void free_slowly(void *pointer)
{
    if (likely(state.tags))
        pool_give_back(&state.heap.pool, address_of(pointer) - TAG_BYTES);
    else
        free_anything(pointer);
}

HOT bool take_quickly(size_t size, addr_t *start)
{
    if (unlikely(size >= state.sizes))
        return false;
    unsigned class = fast_chunk_size(size) / 8;
    OPAQUE(class);
    unsigned tag = class << (TAG_SHIFT + 3);
    irq_state masked = irq_lock();
    bool found = pool_take_cached(&state.heap.pool, class, tag, false, start) ||
                 pool_take_fresh(&state.heap.pool, class, tag, false, start);
    irq_unlock(masked);
    return found;
}

PUBLIC void *malloc(size_t size)
{
    addr_t start;
    return likely(take_quickly(size, &start)) ? pointer_to(start) : malloc_slowly(size);
}

PUBLIC void free(void *pointer)
{
    if (unlikely(!pointer))
        return;
    unsigned tag = WORD(address_of(pointer) - TAG_BYTES);
    if (likely(tag < state.tags))
        fast_free_small(&state.heap, address_of(pointer), tag);
    else
        free_slowly(pointer);
}

void *default_heap_malloc(size_t size, site_t site)
{
    return likely(state.sizes) ? malloc(size) : allocate(size, MIN_ALIGN, site);
}

void *default_heap_realloc(void *pointer, size_t size, site_t site)
{
    if (unlikely(!pointer || size - 1 >= state.all_sizes))
        return reallocate(pointer, size, site);
    if (fast_resize(&state.heap.manager, address_of(pointer), size))
        return pointer;
    void *moved = malloc(size);
    if (likely(moved)) {
        memcpy(moved, pointer, tag_length(WORD(address_of(pointer) - TAG_BYTES)) - TAG_BYTES);
        free(pointer);
    }
    return moved;
}
