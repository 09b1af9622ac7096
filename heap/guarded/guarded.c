/* The guarded heap's malloc, free and eviction. */
#include "heap/guarded/guarded.h"

#include <string.h>

#include "heap/finding.h"
#include "heap/guarded/validate.h"
#include "heap/watcher.h"

enum {
    LARGE_BUDGET = 1 << 16 /* with so much held back, merging early would gain little */
};

/* ---- Eviction */

/* Makes a freed block's chunk reusable. Its shadow says "freed" until it is handed out again. */
HOT void recycle(struct guarded *heap, addr_t start, irq_state state)
{
    ASSERT(irq_is_masked());
    struct tag *tag = &header_of(start)->tag;
    bytes_t size = round_up(tag->length, 8);
    *tag = (struct tag){tag->follows_free, CHUNK_PLAIN, .length = size};
    heap->chunks.run_end = 0; /* a search may find something again */
    chunks_give_back(&heap->chunks, chunk_of(start), size, state);
}

COLD static void report_damaged_quarantine(struct guarded *heap, irq_state state, site_t site)
{
    irq_unlock(state);
    (void)guarded_check(heap, site);
    (void)irq_lock();
    quarantine_abandon(&heap->quarantine);
}

/* The block is in no list by now, so nothing else can touch it while interrupts are let in. */
COLD static void note_eviction(struct guarded *heap, addr_t start, irq_state state, site_t site)
{
    irq_unlock(state);
    if (heap->fills_freed)
        (void)guarded_check_fill(heap, start, site);
    watch_change(CHANGE_REUSABLE, start, site);
    (void)irq_lock();
}

HOT void evict_oldest(struct guarded *heap, irq_state state, site_t site)
{
    addr_t start = quarantine_pop(&heap->quarantine, &heap->chunks);
    if (unlikely(heap->is_detailed) && start)
        note_eviction(heap, start, state, site);
    if (likely(start))
        recycle(heap, start, state);
    else
        report_damaged_quarantine(heap, state, site);
}

/* Has `start`, or 0, take the place of the block that waits beside the quarantine. */
COLD static void replace_oversize(struct guarded *heap, addr_t start, irq_state state, site_t site)
{
    addr_t old = heap->quarantine.oversize;
    heap->quarantine.oversize = start;
    if (!old)
        return;
    if (!is_quarantined(heap, old)) {
        heap->chunks.is_damaged = true;
        return;
    }
    note_eviction(heap, old, state, site);
    recycle(heap, old, state);
}

HOT void evict_down_to_budget(struct guarded *heap, irq_state state, site_t site)
{
    while (heap->quarantine.bytes > heap->quarantine.budget) {
        evict_oldest(heap, state, site);
        irq_allow_pending(state);
    }
}

void guarded_set_budget(struct guarded *heap, bytes_t budget, site_t site)
{
    irq_state state = irq_lock();
    heap->quarantine.budget = MIN(budget, heap->limit);
    heap->chunks.merges_lazily = heap->quarantine.budget >= LARGE_BUDGET;
    evict_down_to_budget(heap, state, site);
    if (!budget)
        replace_oversize(heap, 0, state, site);
    irq_unlock(state);
}

/* ---- malloc */

/* The quarantine never causes a failure: it gives up blocks, oldest first, until one fits. The
 * oversize block goes last, unless the request is such a one. */
static addr_t take_by_evicting(struct guarded *heap, bytes_t size, irq_state state, site_t site)
{
    const struct quarantine *quarantine = &heap->quarantine;
    addr_t chunk = chunks_take_at_any_cost(&heap->chunks, size, state);
    while (!chunk && (quarantine->oldest || quarantine->oversize)) {
        if (quarantine->oversize && (!quarantine->oldest || size > quarantine->budget))
            replace_oversize(heap, 0, state, site);
        else
            evict_oldest(heap, state, site);
        irq_allow_pending(state);
        chunk = chunks_search(&heap->chunks, size, state);
        if (!chunk && !quarantine->oldest)
            chunk = chunks_take_at_any_cost(&heap->chunks, size, state);
    }
    return chunk;
}

/* For an alignment above 8, which takes a larger chunk and trims it; or a heap that is nearly full.
 */
COLD static addr_t take_with_effort(struct guarded *heap, bytes_t size, bytes_t align,
                                    irq_state state, site_t site)
{
    bytes_t slack = MAX(align, MIN_ALIGN) - MIN_ALIGN;
    if (slack > heap->limit || size + slack > heap->chunks.limit - heap->chunks.first)
        return 0;
    irq_allow_pending(state);
    addr_t chunk = slack ? chunks_search(&heap->chunks, size + slack, state) : 0;
    if (!chunk && !(chunk = take_by_evicting(heap, size + slack, state, site)))
        return 0;
    /* The distance up to the next aligned address. */
    bytes_t skip = -(chunk + sizeof(struct header) + heap->aligned_byte) & (slack + MIN_ALIGN - 1);
    chunks_trim(&heap->chunks, chunk, skip, size, state);
    irq_allow_pending(state);
    return chunk + skip;
}

/* Marks the granules on both sides of a payload, and writes the block's own bytes. */
HOT void write_guards(struct guarded *heap, addr_t start, bytes_t size, bool is_wide, site_t site)
{
    ASSERT(irq_is_masked());
    struct header *header = header_of(start);
    header->tag = (struct tag){header->tag.follows_free, CHUNK_ALLOCATED, is_wide,
                               size + heap->overhead + is_wide * WIDE_BYTES};
    header->allocated = site;
    header_seal(header);
    canary_write(start, size);
    header_mark(start, size, heap->new_mark);
}

/* The bytes that end a wide block's chunk. If they are newly carved, the heap may grow by as many.
 */
static void write_wide_guard(struct guarded *heap, addr_t start, addr_t end)
{
    ASSERT(irq_is_masked());
    shadow_poison(end - TAG_BYTES - WIDE_BYTES, WIDE_BYTES, SHADOW_RED_ZONE);
    WORD(end - 4) = start;
    if (end > heap->wide_top) {
        heap->wide_top = end;
        heap->chunks.limit += WIDE_BYTES;
    }
}

/* `half` is 0 for the callers of the allocation, and 1 for those of the free. */
static void keep_callers(struct guarded *heap, struct trailer *trailer, unsigned half, site_t site)
{
    if (!heap->depth)
        return;
    shadow_poison(address_of(trailer), 2 * heap->depth * sizeof(site_t), SHADOW_RED_ZONE);
    heap->find_callers(site, trailer->callers + half * heap->depth, heap->depth);
}

COLD static void note_allocation(struct guarded *heap, addr_t start, bytes_t size, site_t site)
{
    keep_callers(heap, trailer_of(start, size), 0, site);
    struct block block;
    if (watcher && guarded_describe(heap, start, &block))
        watcher->tell(CHANGE_ALLOCATED, &block, site);
}

COLD static void note_free(struct guarded *heap, addr_t start, bytes_t size, site_t site)
{
    if (heap->fills_freed)
        memset(pointer_to(start), (uint8_t)FREED_FILL, size);
    keep_callers(heap, trailer_of(start, size), 1, site);
    watch_change(CHANGE_QUARANTINED, start, site);
}

COLD static void check_once(struct guarded *heap, site_t site)
{
    if (!heap->has_reported_damage) {
        heap->has_reported_damage = true;
        (void)guarded_check(heap, site);
    }
}

addr_t guarded_alloc(struct guarded *heap, bytes_t size, bytes_t align, site_t site)
{
    if (unlikely(size > heap->limit))
        return 0;
    bool is_wide = heap->chunks.bump < heap->wide_end;
    bytes_t whole = round_up(size + heap->overhead + is_wide * WIDE_BYTES, 8);

    irq_state state = irq_lock();
    addr_t chunk = likely(align <= MIN_ALIGN) ? chunks_take(&heap->chunks, whole, true, state) : 0;
    if (unlikely(!chunk) && !(chunk = take_with_effort(heap, whole, align, state, site))) {
        irq_unlock(state);
        return 0;
    }
    addr_t start = chunk + sizeof(struct header);
    write_guards(heap, start, size, is_wide, site);
    if (is_wide)
        write_wide_guard(heap, start, chunk + whole);
    irq_unlock(state);

    shadow_open(start, size); /* this takes time in proportion to the size, so it is not masked */
    if (unlikely(heap->is_detailed))
        note_allocation(heap, start, size, site);
    if (unlikely(heap->chunks.is_damaged))
        check_once(heap, site);
    return start;
}

/* ---- free */

/* Raises the finding that says why `start` cannot be freed. */
COLD static void refuse(struct guarded *heap, addr_t start, site_t site)
{
    struct block block;
    enum finding_kind kind = FINDING_INVALID_FREE;
    if (has_header(&heap->chunks, start)) {
        bool in_use = guarded_describe(heap, start, &block) && block.state != BLOCK_QUARANTINED;
        if (in_use && !guarded_check(heap, site))
            return;
        kind = FINDING_DOUBLE_FREE;
    } else if (shadow_marks(start, SHADOW_RED_ZONE) && *shadow_of(start) == SHADOW_FREED) {
        kind = FINDING_DOUBLE_FREE; /* its header has since become another block's trailer */
    }
    finding_raise_at(kind, ACTION_FREE, start, site);
}

void guarded_free(struct guarded *heap, addr_t start, site_t site)
{
    irq_state state = irq_lock();
    if (unlikely(!is_allocated(heap, start) || !guards_are_intact(heap, start))) {
        irq_unlock(state);
        refuse(heap, start, site);
        return;
    }
    bytes_t size = payload_size(heap, start), whole = chunk_size(chunk_of(start));
    header_of(start)->tag.state = CHUNK_QUARANTINED;
    irq_unlock(state);

    if (unlikely(heap->is_detailed))
        note_free(heap, start, size, site);
    shadow_poison(start, size, SHADOW_FREED);
    irq_fence(); /* the next block's free looks for the canary until the shadow says "freed" */
    trailer_of(start, size)->freed = site;

    (void)irq_lock();
    if (likely(whole <= heap->quarantine.budget)) {
        quarantine_push(&heap->quarantine, start, whole);
        evict_down_to_budget(heap, state, site);
    } else if (heap->quarantine.budget) {
        replace_oversize(heap, start, state, site);
    } else {
        note_eviction(heap, start, state, site);
        recycle(heap, start, state);
    }
    irq_unlock(state);
}
