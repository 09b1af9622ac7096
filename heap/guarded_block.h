/* A guarded block's layout, and the steps of malloc and free that run on every call.
 *
 * They are inline so that the default heap runs them with no call, and with `lead` a constant. */
#pragma once

#include "heap/guarded.h"
#include "heap/shadow.h"

enum {
    PLAIN_LEAD = 12,
    TRAILER = 4,
    SHORT_FILL = 512, /* larger payloads have their shadow set by memset, unlocked */
    QUICK_BUDGET = SHORT_FILL + PLAIN_LEAD + TRAILER,
};

#define CANARY   0xCBCBCBCBU
#define SEAL_KEY 0xA5A5A5A5U

/* The two words before a payload. */
#define SITE(start) WORD((start)-8)
#define SEAL(start) WORD((start)-4)

static inline unsigned guarded_depth(const struct guarded *heap)
{
    return (heap->lead - PLAIN_LEAD) / (2 * sizeof(site_t));
}

static inline site_t *guarded_callers(const struct guarded *heap, addr_t start)
{
    return pointer_to(start - heap->lead + 4);
}

HOT unsigned seal_for(unsigned tag, site_t site)
{
    return (tag >> 1) ^ site ^ SEAL_KEY; /* a neighbour may change the tag's low bit */
}

/* Whether `start` is where a payload of this heap starts, or once started. Only the shadow says
 * so, which a program cannot forge by writing bytes. */
HOT bool guarded_has_header_within(const struct guarded *heap, addr_t start, unsigned granules)
{
    unsigned offset = start - heap->first_payload;
    unsigned granule = offset >> 3 | offset << 29; /* huge, if misaligned */
    return granule < granules && shadow_of(start)[-1] == SHADOW_HEADER;
}

HOT bool guarded_has_header(const struct guarded *heap, addr_t start)
{
    return guarded_has_header_within(heap, start, heap->granules);
}

HOT bool guarded_is_live(addr_t start, bytes_t lead)
{
    return SEAL(start) == seal_for(WORD(start - lead), SITE(start));
}

/* The next block in quarantine, or 0. It is folded into the seal, so that damage to any word of
 * the header gives an address where no block starts. */
HOT addr_t guarded_younger(addr_t start, unsigned tag)
{
    return SEAL(start) ^ seal_for(tag - TAG_HELD, SITE(start));
}

HOT bool is_canary(addr_t address)
{
    return UNALIGNED_WORD(pointer_to(address)) == CANARY;
}

/* Three words cover the 4 to 11 canary bytes from a payload's end to its chunk's. */
HOT bool guarded_tail_is_intact(addr_t end, addr_t trailer)
{
    return WORD(trailer) == CANARY && is_canary(end) && is_canary((end + trailer) / 2);
}

/* Whether the bytes just past the payload before this chunk are intact, if that one is live. */
HOT bool guarded_neighbour_is_intact(addr_t start, bytes_t lead)
{
    int used = (int8_t)shadow_of(start)[-1 - (int)(lead + TRAILER) / GRANULE];
    return used < 0 || is_canary(start - lead - TRAILER - (-(unsigned)used % GRANULE));
}

/* Turns a chunk just taken into a block of `size` bytes. The shadow is opened last, so an
 * interrupt handler never sees an open payload without its header and canary. */
HOT addr_t guarded_dress(addr_t chunk, bytes_t size, bytes_t lead, site_t site)
{
    addr_t start = chunk + lead, trailer = start + round_up(size, GRANULE);
    WORD(trailer - 8) = WORD(trailer - 4) = WORD(trailer) = CANARY;
    irq_fence();
    SITE(start) = site;
    SEAL(start) = seal_for((size + lead + TRAILER) << TAG_SHIFT, site);
    irq_fence();
    uint8_t *shadow = shadow_of(start);
    unsigned granules = (size + GRANULE - 1) / GRANULE;
    shadow[-1] = SHADOW_HEADER;
    shadow[granules] = SHADOW_RED_ZONE;
    if (size - 1 < SHORT_FILL)
        shadow_fill(shadow, granules, SHADOW_OPEN, size % GRANULE);
    else
        shadow_open(start, size);
    return start;
}

/* 0 means: use the manager's `alloc`. */
HOT addr_t guarded_alloc_quickly(struct guarded *heap, bytes_t size, site_t site)
{
    if (size - 1 >= heap->quick_size)
        return 0;
    bytes_t length = size + PLAIN_LEAD + TRAILER;
    addr_t chunk = pool_take_quickly(&heap->pool, length, round_up(length, 8), true);
    return chunk ? guarded_dress(chunk, size, PLAIN_LEAD, site) : 0;
}

/* With interrupts masked: makes a held chunk reusable. Its shadow still says "freed". */
HOT void guarded_recycle(struct guarded *heap, addr_t chunk, unsigned tag, bytes_t size)
{
    if (likely(size < POOL_SMALL)) {
        WORD(chunk) = size << TAG_SHIFT | TAG_CACHED | (tag & TAG_PREVIOUS_FREE);
        pool_cache(&heap->pool, chunk, size);
    } else {
        pool_merge(&heap->pool, chunk, size);
    }
}

/* Takes over from `state`, masked, and evicts until the budget holds. Raises what it finds. */
void guarded_evict_excess(struct guarded *heap, irq_state state, site_t site);

/* With interrupts masked: enters a held block at the young end of the quarantine. */
HOT void guarded_enqueue(struct guarded *heap, addr_t start, bytes_t chunk_size)
{
    *heap->last_link ^= start;
    heap->last_link = &SEAL(start);
    heap->room -= (int)chunk_size;
}

/* With interrupts masked: if `start` is a live, undamaged block, marks it held and returns its
 * trailer's address. Otherwise returns 0, with nothing changed. */
HOT addr_t guarded_hold(addr_t start, bytes_t lead, site_t site)
{
    unsigned tag = WORD(start - lead);
    addr_t end = start + tag_length(tag) - lead - TRAILER, trailer = round_up(end, GRANULE);
    if (!guarded_is_live(start, lead) || !guarded_tail_is_intact(end, trailer) ||
        !guarded_neighbour_is_intact(start, lead))
        return 0;
    WORD(start - lead) = tag | TAG_HELD;
    WORD(trailer) = site;
    return trailer;
}

/* False means: nothing was done, use the manager's `free`. */
HOT bool guarded_free_quickly(struct guarded *heap, addr_t start, site_t site)
{
    if (!guarded_has_header_within(heap, start, heap->quick_granules))
        return false;
    irq_state state = irq_lock();
    bytes_t size = tag_length(WORD(start - PLAIN_LEAD)) - PLAIN_LEAD - TRAILER;
    addr_t trailer = size - 1 < SHORT_FILL ? guarded_hold(start, PLAIN_LEAD, site) : 0;
    if (unlikely(!trailer)) {
        irq_unlock(state);
        return false;
    }
    shadow_fill(shadow_of(start), (trailer - start) / GRANULE, SHADOW_FREED, SHADOW_FREED);
    guarded_enqueue(heap, start, trailer - start + PLAIN_LEAD + TRAILER);
    if (heap->room < 0)
        guarded_evict_excess(heap, state, site);
    else
        irq_unlock(state);
    return true;
}
