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

/* free() fills a block before it poisons it. An interrupt may have reused the block meanwhile. */
bool guarded_check_fill(struct guarded *heap, addr_t start, site_t site)
{
    addr_t at = start, end = start + payload_size(heap, start);
    while (at + GRANULE <= end && WORD(at) == FREED_FILL && WORD(at + 4) == FREED_FILL)
        at += GRANULE;
    while (at < end && *(uint8_t *)pointer_to(at) == (uint8_t)FREED_FILL)
        at++;
    if (likely(at == end))
        return true;
    irq_state state = irq_lock();
    bool is_written = is_quarantined(heap, start) && at - start < payload_size(heap, start) &&
                      *shadow_of(at) == SHADOW_FREED &&
                      *(uint8_t *)pointer_to(at) != (uint8_t)FREED_FILL;
    irq_unlock(state);
    if (is_written)
        finding_raise(&(struct finding){FINDING_USE_AFTER_FREE, ACTION_OTHER, site, at,
                                        .culprit = at, .detail = "a freed block was written to",
                                        .is_late = true});
    return !is_written;
}

struct inspection {
    struct guarded *heap;
    struct finding finding;
    bool has_written_fill;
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
    if (block->state == BLOCK_QUARANTINED && inspection->heap->fills_freed && !damage)
        inspection->has_written_fill |=
            !guarded_check_fill(inspection->heap, block->start, inspection->finding.site);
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
        return !inspection.has_written_fill;

    finding->detail = finding->culprit ? "guard bytes were overwritten"
                                       : "a reusable block's bookkeeping was overwritten";
    finding->address = finding->culprit;
    finding->manager = heap->manager.ops->name;
    guarded_walk(heap, blame, finding);
    finding_raise(finding);
    return false;
}
