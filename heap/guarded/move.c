#include "heap/guarded/move.h"

#include <string.h>

#include "hal/emulator.h"
#include "heap/guarded/validate.h"
#include "heap/watcher.h"

/* A seal does not depend on the address, so a header is as good in one place as in another. */
void guarded_copy(const struct guarded *heap, addr_t start, addr_t to)
{
    emulator_ignore(); /* or it would take the copy for a new block, whose bytes are unset */
    bytes_t size = payload_size(heap, start);
    memmove(header_of(to), header_of(start), chunk_size(chunk_of(start)));
    header_mark(to, size, SHADOW_RED_ZONE);
    shadow_open(to, size);
}

void guarded_move(const struct guarded *heap, addr_t start, addr_t to)
{
    if (to == start)
        return;
    addr_t left = start - GRANULE, end = MIN(start + payload_size(heap, start), to - 2 * GRANULE);
    guarded_copy(heap, start, to);
    shadow_poison(left, end - left, SHADOW_FREED);
}

/* Carves the heap up to the end of a block that is already there. */
static void take_in(struct chunks *chunks, addr_t chunk)
{
    addr_t gap = chunks->bump;
    chunks->bump = chunk + chunk_size(chunk);
    chunk_at(chunk)->tag.follows_free = false;
    if (gap == chunk)
        return;
    /* The granule at each end of the gap is shared with a block's guards. */
    shadow_poison(gap + TAG_BYTES, chunk - gap - GRANULE, SHADOW_FREED);
    chunk_at(gap)->tag = (struct tag){0};
    irq_state state = irq_lock();
    chunks_free(chunks, gap, chunk - gap);
    irq_unlock(state);
}

unsigned guarded_rebuild(struct guarded *heap, struct range space)
{
    struct chunks *chunks = &heap->chunks;
    struct tag first = chunk_at(space.start + TAG_BYTES)->tag; /* an empty heap has its own there */
    guarded_init(heap, space, true);
    chunk_at(chunks->first)->tag = first;

    unsigned count = 0;
    for (addr_t at = space.start; (at = shadow_find_above(at, space.end, SHADOW_HEADER));) {
        at += GRANULE;
        if (!is_allocated(heap, at))
            continue;
        take_in(chunks, chunk_of(at));
        count++;
        struct block block;
        if (watcher && guarded_describe(heap, at, &block))
            watcher->tell(CHANGE_ALLOCATED, &block, block.allocated);
    }
    chunk_at(chunks->bump)->tag = (struct tag){0};
    shadow_poison(chunks->bump + TAG_BYTES, chunks->limit - chunks->bump, SHADOW_FREED);
    return count;
}
