/* Walking and checking a guarded heap.
 *
 * The walk finds blocks by their marks in the shadow, not by following sizes. So it ends however
 * damaged the heap is, and interrupts may allocate between its steps. */
#include "heap/finding.h"
#include "heap/guarded_block.h"

static bool is_held(const struct guarded *heap, addr_t start)
{
    unsigned tag = WORD(start - guarded_lead(heap));
    addr_t younger = guarded_follow(guarded_link(start, tag));
    return (tag & TAG_STATE) == TAG_HELD && (!younger || guarded_has_header(heap, younger));
}

/* Where only the shadow can be believed. A block without bytes has nothing open to show. */
static bool looks_in_use(const struct guarded *heap, addr_t start)
{
    unsigned tag = WORD(start - guarded_lead(heap)) & ~(unsigned)TAG_PREVIOUS_FREE;
    return !shadow_is_poison(*shadow_of(start)) ||
           (*shadow_of(start) == SHADOW_RED_ZONE && tag == guarded_tag(0, guarded_lead(heap)));
}

bool guarded_describe(const struct guarded *heap, addr_t start, struct block *block)
{
    irq_state state = irq_lock();
    if (!guarded_has_header(heap, start)) {
        irq_unlock(state);
        return false;
    }
    addr_t chunk = start - guarded_lead(heap);
    block->state = BLOCK_REUSABLE;
    block->size = tag_length(WORD(chunk)) - guarded_lead(heap) - TRAILER;
    block->allocated = SITE(start);
    block->freed = SITE_NONE;
    if (guarded_is_live(start, guarded_lead(heap))) {
        block->state = BLOCK_ALLOCATED;
    } else if (is_held(heap, start) && block->size < heap->pool.bump - start) {
        block->state = BLOCK_QUARANTINED;
        block->freed = WORD(start + round_up(block->size, GRANULE));
    } else if (looks_in_use(heap, start)) {
        block->state = BLOCK_DAMAGED;
    }
    irq_unlock(state);

    if (block->state == BLOCK_DAMAGED)
        block->size = shadow_first_bad(start, heap->pool.bump) - start;
    block->start = start;
    block->extent = (struct range){chunk, start + round_up(block->size, GRANULE) + TRAILER};
    block->callers = guarded_callers(heap, start);
    block->depth = guarded_depth(heap);
    return block->state != BLOCK_REUSABLE;
}

void guarded_walk(struct manager *self, block_visitor *visit, void *context)
{
    const struct guarded *heap = guarded_of(self);
    addr_t done = heap->pool.first, header = heap->first_payload - GRANULE;
    struct block block;
    while ((header = shadow_find_above(header, heap->pool.bump, SHADOW_HEADER))) {
        header += GRANULE;
        if (!guarded_describe(heap, header, &block))
            continue;
        block_visit_reusable(done, block.extent.start, visit, context);
        visit(&block, context);
        done = block.extent.end;
        header = done + guarded_lead(heap) - GRANULE;
    }
    block_visit_reusable(done, heap->pool.bump, visit, context);
}

struct inspection {
    const struct guarded *heap;
    struct finding finding;
};

/* With interrupts masked: the header of the block that a quarantine link leads to, if damaged. */
static addr_t damage_at_link(const struct guarded *heap, addr_t link)
{
    return link && !is_held(heap, link) ? link - guarded_lead(heap) : 0;
}

/* With interrupts masked: the first damaged byte behind or linked from a sound header, or 0. */
static addr_t damage_after(const struct guarded *heap, addr_t start)
{
    if (!guarded_has_header(heap, start))
        return 0; /* an interrupt handler has reused it */
    unsigned tag = WORD(start - guarded_lead(heap));
    addr_t next = start - guarded_lead(heap) + tag_size(tag);
    if (guarded_is_live(start, guarded_lead(heap))) {
        for (addr_t at = start - guarded_lead(heap) + tag_length(tag) - TRAILER; at < next; at++)
            if (*(uint8_t *)pointer_to(at) != (uint8_t)CANARY)
                return at;
    } else if (!is_held(heap, start)) {
        return 0; /* an interrupt handler has recycled it */
    } else if (damage_at_link(heap, guarded_follow(guarded_link(start, tag)))) {
        return guarded_follow(guarded_link(start, tag)) - guarded_lead(heap);
    }
    const struct pool *pool = &heap->pool;
    bool has_tag = next != pool->bump && (next != pool->spare || !pool->spare_size);
    return has_tag && tag_size(WORD(next)) - 1 >= pool->bump - next ? next : 0;
}

static void inspect(const struct block *block, void *context)
{
    struct inspection *inspection = context;
    addr_t *culprit = &inspection->finding.culprit;
    addr_t damage = 0;
    if (block->state == BLOCK_DAMAGED) {
        damage = block->extent.start;
    } else if (block->state != BLOCK_REUSABLE) {
        irq_state state = irq_lock();
        damage = damage_after(inspection->heap, block->start);
        irq_unlock(state);
    }
    if (damage && (!*culprit || damage < *culprit))
        *culprit = damage;
}

/* Overflows run upwards, so the suspect is the block before the damage. */
static void blame(const struct block *block, void *context)
{
    struct finding *finding = context;
    if (block->state == BLOCK_REUSABLE || block->extent.start > finding->culprit ||
        block->extent.end < finding->culprit)
        return;
    if (finding->object == OBJECT_BLOCK) {
        finding->next_allocated = block->allocated;
    } else {
        finding->object = OBJECT_BLOCK;
        finding->block = *block;
    }
}

bool guarded_check(struct manager *self, site_t site)
{
    const struct guarded *heap = guarded_of(self);
    struct inspection inspection = {heap, {.kind = FINDING_HEAP_CORRUPTION, .site = site}};
    struct finding *finding = &inspection.finding;
    irq_state state = irq_lock();
    finding->culprit = damage_at_link(heap, guarded_follow(heap->oldest));
    irq_unlock(state);
    guarded_walk(self, inspect, &inspection);
    if (!finding->culprit && !heap->pool.damaged)
        return true;

    finding->action = ACTION_OTHER;
    finding->detail = finding->culprit ? "guard bytes were overwritten"
                                       : "a reusable block's bookkeeping was overwritten";
    finding->address = finding->culprit;
    finding->manager = self->ops->name;
    guarded_walk(self, blame, finding);
    finding_raise(finding);
    return false;
}
