/* Looks through a whole guarded heap for bytes that unchecked code has overwritten. */
#include "heap/finding.h"
#include "heap/guarded/validate.h"

/* Each of these three returns the first damaged byte that it sees, or 0. */

static addr_t damage_at_link(const struct guarded *heap, addr_t next)
{
    ASSERT(irq_is_masked());
    return next && !is_quarantined(heap, next) ? chunk_of(next) : 0;
}

static addr_t damage_in_canary(addr_t start, bytes_t size)
{
    for (addr_t at = start + size; at < address_of(trailer_of(start, size) + 1); at++)
        if (*(uint8_t *)pointer_to(at) != (uint8_t)CANARY)
            return at;
    return 0;
}

/* Behind a sound header: in its canary, in the block that it links to, or in the next tag. */
static addr_t damage_after(const struct guarded *heap, addr_t start)
{
    ASSERT(irq_is_masked());
    const struct chunks *chunks = &heap->chunks;
    addr_t damage;
    if (is_allocated(heap, start))
        damage = damage_in_canary(start, payload_size(heap, start));
    else if (is_quarantined(heap, start))
        damage = damage_at_link(heap, header_next(header_of(start)));
    else
        return 0; /* an interrupt handler has recycled it */

    addr_t next = chunk_of(start) + chunk_size(chunk_of(start));
    bool has_size = next != chunks->bump && next != chunks->spare;
    return !damage && has_size && chunk_size(next) - 1 >= chunks->bump - next ? next : damage;
}

struct inspection {
    const struct guarded *heap;
    struct finding finding;
};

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

bool guarded_check(struct guarded *heap, site_t site)
{
    struct inspection inspection = {heap, {FINDING_HEAP_CORRUPTION, ACTION_OTHER, site}};
    struct finding *finding = &inspection.finding;
    irq_state state = irq_lock();
    finding->culprit = damage_at_link(heap, heap->quarantine.oldest);
    irq_unlock(state);
    guarded_walk(heap, inspect, &inspection);
    if (!finding->culprit && !heap->chunks.is_damaged)
        return true;

    finding->detail = finding->culprit ? "guard bytes were overwritten"
                                       : "a reusable block's bookkeeping was overwritten";
    finding->address = finding->culprit;
    finding->manager = heap->manager.ops->name;
    guarded_walk(heap, blame, finding);
    finding_raise(finding);
    return false;
}
