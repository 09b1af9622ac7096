/* A pool of chunks: the part that the `guarded` and `fast` managers have in common.
 *
 * A chunk is a multiple of 8 bytes. It starts with a 4-byte tag, so its body is 8-aligned:
 *
 *     in use   | tag | body ...                  |
 *     cached   | tag | next |                    |
 *     free     | tag | next | link | ...  | size |
 *
 * A small chunk that is given back is *cached*: pushed, unmerged, on the list of its exact size,
 * where the next request of that size finds it in a few instructions. Large chunks, and cached
 * ones when a request finds nothing, become *free*: merged with free neighbours and put in the
 * bin of their size class. What is left of the last chunk split is the *spare*, which small
 * requests are cut from. Only when none of these fits does the bump pointer advance.
 *
 * Every call is safe in an interrupt handler, and masks interrupts for one short step at a time. */
#pragma once

#include "hal/irq.h"

enum {
    POOL_EXACT_CLASSES = 32, /* a small chunk's class is its size / 8 */
    POOL_SMALL = POOL_EXACT_CLASSES * 8,
    POOL_BINS = 64,
    POOL_LIST_END = 1, /* an empty list is this while its bit is set, and 0 when it is clear */
    POOL_MAX_BYTES = 1 << 28,

    /* A tag is the length asked for, above these three bits. The pool's owner may add either
     * state bit to a chunk in use, but not both. */
    TAG_PREVIOUS_FREE = 1,
    TAG_STATE = 6,
    TAG_FREE = 6,
    TAG_SHIFT = 3,
    TAG_BYTES = 4,
};

struct pool {
    AT_FRONT(addr_t cached[POOL_EXACT_CLASSES]) /* lists of bodies */
    bool wary;                                  /* verify tags and links before following them */
    bool has_slack; /* so much is held back anyway that merging early would gain little */
    bool damaged;   /* a wary pool has found a bad one, and given up what it led to */
    addr_t spare;
    bytes_t spare_size;
    /* A clear bit: that list is empty. A bit is cleared only when a search finds it stale. */
    unsigned cached_map, small_map, large_map;
    addr_t bump;     /* holds an empty tag that ends the pool */
    addr_t open_end; /* `end` while no chunk is unused, and otherwise 0 */
    addr_t end;      /* the bump pointer may go this far without asking `mem` */
    addr_t base;     /* the first body, and the granules from there on */
    unsigned granules;
    addr_t first, limit;
    OR_AT_BACK(addr_t cached[POOL_EXACT_CLASSES])
    addr_t bins[POOL_BINS];
};

static inline bytes_t tag_length(unsigned tag)
{
    return tag >> TAG_SHIFT;
}

static inline unsigned tag_class(unsigned tag)
{
    return (tag + (7 << TAG_SHIFT)) >> (TAG_SHIFT + 3);
}

static inline bytes_t tag_size(unsigned tag)
{
    return tag_class(tag) * 8;
}

/* Starts a pool in `space`, whose ends are multiples of 8. With `mapped` false, `space` starts at
 * the bottom of `mem`'s region and is mapped as the pool grows. */
void pool_init(struct pool *pool, struct range space, bool mapped, bool wary);

/* A chunk for `tag`, which it gets: the tag's length, from 1 to POOL_MAX_BYTES, rounded up to 8.
 * 0 if none is found with a bounded amount of merging. */
addr_t pool_take(struct pool *pool, unsigned tag);

/* The same for a caller that has just tried pool_take_quickly(). */
addr_t pool_take_slowly(struct pool *pool, unsigned tag);

/* The same, but merges and searches everything before it fails. */
addr_t pool_take_at_any_cost(struct pool *pool, unsigned tag);

/* Cuts a used chunk down to one for `tag` at `chunk + skip`, a multiple of 8, and frees the rest.
 */
void pool_trim(struct pool *pool, addr_t chunk, bytes_t skip, unsigned tag);

/* Grows a used chunk to `length` bytes in place, if what follows it is unused. */
bool pool_extend(struct pool *pool, addr_t chunk, bytes_t length);

/* With interrupts masked: merges a chunk with its neighbours and makes it free. */
void pool_merge(struct pool *pool, addr_t chunk, bytes_t size);

/* The same for a pool that is not wary, from the chunk's tag. It masks interrupts itself. */
void pool_give_back(struct pool *pool, addr_t chunk);

/* With interrupts masked: makes every unused chunk free, so that tags alone describe the pool. */
void pool_settle(struct pool *pool);

/* With interrupts masked: pushes a small chunk on its list. Its tag must hold its exact size. */
HOT void pool_cache(struct pool *pool, addr_t body, unsigned class, bool wary)
{
    addr_t next = pool->cached[class];
    pool->cached[class] = body;
    WORD(body) = next;
    if (unlikely(!next)) {
        WORD(body) = POOL_LIST_END;
        pool->cached_map |= 1U << class;
        if (wary)
            pool->open_end = 0;
    }
}

/* For a sound cached chunk, this is its TAG_PREVIOUS_FREE bit alone. */
HOT unsigned pool_tag_mismatch(addr_t body, unsigned class)
{
    return WORD(body - TAG_BYTES) ^ class << (TAG_SHIFT + 3);
}

/* With interrupts masked: the common cases of pool_take(). If both answer false,
 * pool_take_slowly() has to decide. The first, for a small chunk, tries the list of its size. */
HOT bool pool_take_cached(struct pool *pool, unsigned class, unsigned tag, bool wary, addr_t *body)
{
    *body = pool->cached[class];
    if (unlikely(wary ? turn_right(*body - pool->base, 3) >= pool->granules
                      : *body <= POOL_LIST_END))
        return false;
    if (wary) {
        unsigned previous_free = pool_tag_mismatch(*body, class);
        if (unlikely(previous_free > TAG_PREVIOUS_FREE))
            return false; /* the next merge finds the damage too */
        WORD(*body - TAG_BYTES) = tag | previous_free;
    }
    pool->cached[class] = WORD(*body);
    return true;
}

/* The second tries the spare, and then the bump pointer. */
HOT bool pool_take_fresh(struct pool *pool, unsigned class, unsigned tag, bool wary, addr_t *body)
{
    addr_t chunk;
    if (class <= pool->spare_size / 8) {
        pool->spare_size -= class * 8;
        irq_fence(); /* these two keep few values in hand, so that no register is saved */
        OPAQUE(class);
        chunk = pool->spare;
        pool->spare = chunk + class * 8;
    } else if (wary && likely((chunk = pool->bump) + class * 8 <= pool->open_end)) {
        WORD(pool->bump = chunk + class * 8) = 0;
    } else {
        return false;
    }
    WORD(chunk) = tag;
    *body = chunk + TAG_BYTES;
    return true;
}

HOT bool pool_take_quickly(struct pool *pool, unsigned class, unsigned tag, bool wary, addr_t *body)
{
    return (likely(class < POOL_EXACT_CLASSES) && pool_take_cached(pool, class, tag, wary, body)) ||
           pool_take_fresh(pool, class, tag, wary, body);
}
