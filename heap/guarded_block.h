/* A guarded block's layout, and the steps of malloc and free that run on every call.
 *
 * They are inline so that the default heap runs them with no call, and with `lead` a constant. */
#pragma once

#include "heap/guarded.h"
#include "heap/shadow.h"

enum {
    PLAIN_LEAD = 12,
    TRAILER = 4,
    OVERHEAD = PLAIN_LEAD + TRAILER,

    TAG_LIVE = 2,
    TAG_HELD = 4,

/* Larger payloads have their shadow set by memset, with interrupts let in. */
#ifdef __ARM_FEATURE_UNALIGNED
    SHORT_FILL = 1536,
#else
    SHORT_FILL = 128,
#endif
    QUICK_BUDGET = SHORT_FILL + OVERHEAD,
    LINK_TURN = 12,
};

#define CANARY   0xCBCBCBCBU
#define SEAL_KEY 0xA5A5A5A5U /* or a stray zero might change nothing */

/* The two words before a payload. */
#define SITE(start) WORD((start)-8)
#define SEAL(start) WORD((start)-4)

static inline bytes_t guarded_lead(const struct guarded *heap)
{
    return COMPACT ? PLAIN_LEAD : heap->lead;
}

static inline unsigned guarded_depth(const struct guarded *heap)
{
    return (guarded_lead(heap) - PLAIN_LEAD) / (2 * sizeof(site_t));
}

static inline site_t *guarded_callers(const struct guarded *heap, addr_t start)
{
    return pointer_to(start - guarded_lead(heap) + 4);
}

HOT unsigned seal_for(unsigned tag, site_t site)
{
    return tag >> 1 ^ site ^ SEAL_KEY; /* a neighbour may change the tag's low bit */
}

HOT bool guarded_could_start(const struct guarded *heap, addr_t start, unsigned granules)
{
    return turn_right(start - heap->first_payload, 3) < granules; /* huge, if misaligned */
}

/* Whether `start` is where a payload of this heap starts, or once started. Only the shadow says
 * so, which a program cannot forge by writing bytes. */
HOT bool guarded_has_header(const struct guarded *heap, addr_t start)
{
    return guarded_could_start(heap, start, heap->granules) &&
           shadow_of(start)[-1] == SHADOW_HEADER;
}

HOT bool guarded_is_live(addr_t start, bytes_t lead)
{
    unsigned tag = WORD(start - lead);
    return (tag & TAG_STATE) == TAG_LIVE && SEAL(start) == seal_for(tag, SITE(start));
}

/* The link to the next block in quarantine, or 0. It is folded into the seal. A link is an address
 * turned round, so that damage to the header's low bits leads far outside the heap. */
HOT unsigned guarded_link(addr_t start, unsigned tag)
{
    return SEAL(start) ^ seal_for(tag, SITE(start)) ^ (TAG_LIVE ^ TAG_HELD) >> 1;
}

HOT addr_t guarded_follow(unsigned link)
{
    return turn_right(link, LINK_TURN);
}

HOT bool is_canary(addr_t address)
{
    return UNALIGNED_WORD(pointer_to(address)) == CANARY;
}

/* Whether the guard bytes on both sides of a block are whole. Three words cover the 4 to 11 after
 * its last byte. Before it, the shadow says where a live neighbour's payload ends. */
HOT bool guarded_guards_are_intact(addr_t start, addr_t last, bytes_t lead)
{
    unsigned blend = UNALIGNED_WORD(pointer_to(last + 1)) ^
                     turn_right(UNALIGNED_WORD(pointer_to((last | 4) + 1)), 3);
    OPAQUE(blend);
    blend ^= turn_right(WORD((last | 7) + 1), 13);
    if (unlikely(blend != (CANARY ^ turn_right(CANARY, 3) ^ turn_right(CANARY, 13))))
        return false;
    unsigned used = shadow_of(start)[-1 - (int)(lead + TRAILER) / GRANULE];
    return used >= GRANULE ||
           is_canary(start + (used - 1) % GRANULE + 1 - lead - TRAILER - GRANULE);
}

HOT unsigned guarded_tag(bytes_t size, bytes_t lead)
{
    return ((size + lead + TRAILER) << TAG_SHIFT) + TAG_LIVE;
}

/* Turns a chunk just taken, and tagged, into a block. The shadow is opened last, so an interrupt
 * handler never sees an open payload without its header and canary. */
HOT addr_t guarded_dress(addr_t start, bytes_t size, unsigned tag, site_t site, bool is_short)
{
    unsigned granules = (size + GRANULE - 1) / GRANULE;
    addr_t trailer = start + granules * GRANULE;
    OPAQUE(trailer);
    WORD(trailer - 8) = WORD(trailer - 4) = WORD(trailer) = CANARY;
    irq_fence();
    SITE(start) = site;
    SEAL(start) = seal_for(tag, site);
    irq_fence();
    uint8_t *shadow = shadow_of(start);
    if (is_short) {
        unsigned used = size % GRANULE;
        OPAQUE(used);
        shadow_frame(shadow, granules, SHADOW_OPEN, used);
    } else {
        shadow[-2] = shadow[granules] = SHADOW_RED_ZONE;
        shadow[-1] = SHADOW_HEADER;
        shadow_open(start, size);
    }
    return start;
}

/* malloc's common case. False means: nothing was done, go on to guarded_alloc_plainly(). */
HOT bool guarded_alloc_quickly(struct guarded *heap, bytes_t size, site_t site, addr_t *start)
{
    if (COMPACT || unlikely(size - 1 >= heap->quick_size))
        return false;
    unsigned tag = guarded_tag(size, PLAIN_LEAD);
    addr_t body;
    irq_state state = irq_lock();
    bool found = pool_take_quickly(&heap->pool, (size + 7) / 8 + OVERHEAD / 8, tag, true, &body);
    irq_unlock(state);
    if (likely(found))
        *start = guarded_dress(body - TAG_BYTES + PLAIN_LEAD, size, tag, site, true);
    return found;
}

/* The next most common. 0 means: use the manager's `alloc`. */
HOT addr_t guarded_alloc_plainly(struct guarded *heap, bytes_t size, site_t site)
{
    if (COMPACT || size - 1 >= heap->quick_size)
        return 0;
    unsigned tag = guarded_tag(size, PLAIN_LEAD);
    addr_t chunk = pool_take_slowly(&heap->pool, tag);
    return likely(chunk) ? guarded_dress(chunk + PLAIN_LEAD, size, tag, site, true) : 0;
}

/* With interrupts masked: makes a held chunk reusable. Its shadow still says "freed". */
HOT void guarded_recycle(struct guarded *heap, addr_t chunk, unsigned tag, unsigned class)
{
    if (likely(class < POOL_EXACT_CLASSES)) {
        WORD(chunk) = class << (TAG_SHIFT + 3) | (tag & TAG_PREVIOUS_FREE);
        pool_cache(&heap->pool, chunk + TAG_BYTES, class, true);
    } else {
        pool_merge(&heap->pool, chunk, class * 8);
    }
}

/* With interrupts masked: enters a held block at the young end of the quarantine. */
HOT void guarded_enqueue(struct guarded *heap, addr_t start)
{
    *heap->last_link ^= turn_right(start, 32 - LINK_TURN);
    heap->last_link = &SEAL(start);
}

/* With interrupts masked: marks a live block held. */
HOT void guarded_hold(addr_t chunk, unsigned tag, addr_t trailer, site_t site)
{
    WORD(chunk) = tag + (TAG_HELD - TAG_LIVE);
    WORD(trailer) = site;
}

/* With interrupts masked: evicts the oldest block, and returns its granules. Returns 0 instead if
 * that block is the last, has a damaged link, or has `most` granules or more. */
HOT unsigned guarded_evict_quickly(struct guarded *heap, bytes_t lead, addr_t first,
                                   unsigned granules, unsigned most)
{
    addr_t start = guarded_follow(heap->oldest);
    unsigned tag = WORD(start - lead), link = guarded_link(start, tag), class = tag_class(tag);
    OPAQUE(class);
    if (unlikely(turn_right(guarded_follow(link) - first, 3) >= granules) ||
        unlikely(class >= most))
        return 0;
    heap->oldest = link;
    guarded_recycle(heap, start - lead, tag, class);
    return class;
}

/* Evicts until the budget holds. Raises any damage that it finds. */
void guarded_evict_excess(struct guarded *heap, site_t site);

/* free's common case. False means: nothing was done, use the manager's `free`. */
HOT bool guarded_free_quickly(struct guarded *heap, addr_t start, site_t site)
{
    addr_t first = heap->first_payload;
    unsigned all_granules = heap->quick_granules;
    if (COMPACT || unlikely(turn_right(start - first, 3) >= all_granules))
        return false;
    uint8_t *shadow = shadow_of(start);
    irq_state state = irq_lock();
    unsigned tag = WORD(start - PLAIN_LEAD);
    bytes_t before_last = tag_length(tag) - OVERHEAD - 1;
    if (unlikely(shadow[-1] != SHADOW_HEADER) ||
        unlikely(SEAL(start) != seal_for(tag, SITE(start))) ||
        unlikely(before_last >= SHORT_FILL) ||
        unlikely(!guarded_guards_are_intact(start, start + before_last, PLAIN_LEAD))) {
        irq_unlock(state);
        return false;
    }
    guarded_hold(start - PLAIN_LEAD, tag, ((start + before_last) | 7) + 1, site);
    unsigned class = before_last / GRANULE + 1 + OVERHEAD / GRANULE;
    shadow_frame(shadow, class - OVERHEAD / GRANULE, SHADOW_FREED, SHADOW_FREED);
    guarded_enqueue(heap, start);

    int room = heap->room - (int)class;
    if (likely(room < 0))
        room +=
            (int)guarded_evict_quickly(heap, PLAIN_LEAD, first, all_granules, POOL_EXACT_CLASSES);
    heap->room = room;
    irq_unlock(state);
    if (unlikely(room < 0))
        guarded_evict_excess(heap, site);
    return true;
}
