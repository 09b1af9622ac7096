/* Walking a guarded heap.
 *
 * The walk finds blocks by their marks in the shadow, not by following sizes. So it ends however
 * damaged the heap is, and interrupts may allocate between its steps. */
#include "heap/guarded/validate.h"

/* For a block whose header cannot be believed. One without bytes has nothing open to show. */
static bool looks_in_use(const struct guarded *heap, addr_t start)
{
    struct tag tag = header_of(start)->tag;
    bool is_empty = tag.state == CHUNK_ALLOCATED && !payload_size(heap, start);
    return !shadow_is_poison(*shadow_of(start)) ||
           (is_empty && *shadow_of(start) == SHADOW_RED_ZONE);
}

static enum block_state state_of(const struct guarded *heap, addr_t start)
{
    ASSERT(irq_is_masked());
    if (!has_header(&heap->chunks, start))
        return BLOCK_REUSABLE;
    if (header_is_allocated(header_of(start)))
        return BLOCK_ALLOCATED;
    if (is_quarantined(heap, start))
        return BLOCK_QUARANTINED;
    return looks_in_use(heap, start) ? BLOCK_DAMAGED : BLOCK_REUSABLE;
}

bool guarded_describe(const struct guarded *heap, addr_t start, struct block *block)
{
    irq_state state = irq_lock();
    *block = (struct block){state_of(heap, start), .start = start, .depth = heap->depth};
    if (block->state != BLOCK_REUSABLE) {
        block->size = payload_size(heap, start);
        block->allocated = header_of(start)->allocated;
    }
    if (block->state == BLOCK_QUARANTINED)
        block->freed = trailer_of(start, block->size)->freed;
    bytes_t whole = chunk_size(chunk_of(start));
    irq_unlock(state);
    if (block->state == BLOCK_DAMAGED) {
        block->size = shadow_first_bad(start, heap->chunks.bump) - start;
        whole = round_up(block->size + heap->overhead, 8);
    }
    block->extent = (struct range){chunk_of(start), chunk_of(start) + whole};
    block->callers = trailer_of(start, block->size)->callers;
    return block->state != BLOCK_REUSABLE;
}

void guarded_walk(struct guarded *heap, block_visitor *visit, void *context)
{
    addr_t done = heap->chunks.first, mark = done + TAG_BYTES;
    struct block block;
    while ((mark = shadow_find_above(mark, heap->chunks.bump, SHADOW_HEADER))) {
        mark += GRANULE;
        if (!guarded_describe(heap, mark, &block))
            continue;
        block_visit_reusable(done, block.extent.start, visit, context);
        visit(&block, context);
        done = block.extent.end;
        mark = done + TAG_BYTES;
    }
    block_visit_reusable(done, heap->chunks.bump, visit, context);
}
