/* The `fast` manager: the pool with nothing on top. A block is a 4-byte tag and its payload.
 * It has no guards, and trusts its caller. Every call is safe in an interrupt handler. */
#pragma once

#include "heap/manager.h"
#include "heap/pool.h"

struct fast {
    struct pool pool;
    struct manager manager;
};

/* `space` and `mapped` are as for pool_init(). */
void fast_init(struct fast *heap, struct range space, bool mapped);

enum {
    FAST_SMALL_TAGS = POOL_SMALL << TAG_SHIFT,
    FAST_SMALL = POOL_SMALL - 8 - TAG_BYTES /* the largest payload of a small chunk */
};

/* Lengths are whole chunk sizes here, so that a tag needs no rounding. */
HOT bytes_t fast_chunk_size(bytes_t size)
{
    return round_up(size + TAG_BYTES, 8);
}

HOT unsigned fast_tag(bytes_t size)
{
    return fast_chunk_size(size) << TAG_SHIFT;
}

/* The manager's `resize`. */
bool fast_resize(struct manager *self, addr_t start, bytes_t size);

/* For a tag below FAST_SMALL_TAGS. */
HOT void fast_free_small(struct fast *heap, addr_t start, unsigned tag)
{
    irq_state state = irq_lock();
    pool_cache(&heap->pool, start, tag >> (TAG_SHIFT + 3), false);
    irq_unlock(state);
}
