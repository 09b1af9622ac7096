/* The `fast` manager: chunks with nothing on top. A block is a 4-byte tag and its payload.
 * It has no guards, and trusts its caller. Every call is safe in an interrupt handler. */
#pragma once

#include "heap/chunks/chunks.h"
#include "heap/manager.h"

struct fast {
    struct manager manager;
    struct chunks chunks;
};

/* `space` and `mapped` are as for chunks_init(). */
void fast_init(struct fast *heap, struct range space, bool mapped);

static inline bytes_t fast_chunk_size(bytes_t size)
{
    return round_up(size + TAG_BYTES, 8);
}

/* The rare steps of fast_alloc(): an alignment above 8, or a heap that is nearly full. */
addr_t fast_alloc_with_effort(struct fast *heap, bytes_t size, bytes_t align);

/* The manager's `alloc` and `free`. They are so short that a call would double their cost. */
HOT addr_t fast_alloc(struct fast *heap, bytes_t size, bytes_t align)
{
    addr_t chunk = 0;
    if (likely(size < LARGEST_CHUNK && align <= MIN_ALIGN)) {
        irq_state state = irq_lock();
        chunk = chunks_take(&heap->chunks, fast_chunk_size(size), false, state);
        irq_unlock(state);
    }
    return likely(chunk) ? chunk + TAG_BYTES : fast_alloc_with_effort(heap, size, align);
}

HOT void fast_free(struct fast *heap, addr_t start)
{
    irq_state state = irq_lock();
    chunks_give_back(&heap->chunks, start - TAG_BYTES, chunk_at(start - TAG_BYTES)->tag.length,
                     state);
    irq_unlock(state);
}
