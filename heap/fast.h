/* The `fast` manager: the pool with nothing on top. A block is a 4-byte tag and its payload.
 * It has no guards, and trusts its caller. Every call is safe in an interrupt handler. */
#pragma once

#include "heap/manager.h"
#include "heap/pool.h"

enum {
    FAST_TAG = 4
};

struct fast {
    struct pool pool;
    struct manager manager;
};

/* `space` and `mapped` are as for pool_init(). */
void fast_init(struct fast *heap, struct range space, bool mapped);

addr_t fast_alloc_slowly(struct fast *heap, bytes_t size);

/* Lengths are whole chunk sizes here, so that a tag needs no rounding. */
HOT bytes_t fast_chunk_size(bytes_t size)
{
    return MAX(round_up(size + FAST_TAG, 8), POOL_MIN_CHUNK);
}

/* 0 means: use fast_alloc_slowly(). */
HOT addr_t fast_alloc_quickly(struct fast *heap, bytes_t size)
{
    if (size > POOL_SMALL - 8 - FAST_TAG)
        return 0;
    bytes_t length = fast_chunk_size(size);
    addr_t chunk = pool_take_quickly(&heap->pool, length, length, false);
    return chunk ? chunk + FAST_TAG : 0;
}

HOT void fast_free(struct fast *heap, addr_t start)
{
    addr_t chunk = start - FAST_TAG;
    bytes_t size = tag_length(WORD(chunk));
    irq_state state = irq_lock();
    if (likely(size < POOL_SMALL))
        pool_cache(&heap->pool, chunk, size);
    else
        pool_merge(&heap->pool, chunk, size);
    irq_unlock(state);
}
