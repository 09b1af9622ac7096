/* A pool of chunks: the part that the `guarded` and `fast` managers have in common.
 *
 * A chunk is a multiple of 8 bytes. It starts with a 4-byte tag, so its body is 8-aligned:
 *
 *     in use   | tag | body ...                    |
 *     cached   | tag | next |                      |
 *     free     | tag | next | previous | ... | size |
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
    POOL_MIN_CHUNK = 16,
    POOL_EXACT_CLASSES = 32,
    POOL_SMALL = POOL_EXACT_CLASSES * 8, /* smaller chunks are cached */
    POOL_BINS = 64,
    POOL_MAX_BYTES = 1 << 28,

    /* A tag is the length asked for, above these three bits. */
    TAG_PREVIOUS_FREE = 1,
    TAG_USED = 0,
    TAG_HELD = 2, /* the owner's to use */
    TAG_CACHED = 4,
    TAG_FREE = 6,
    TAG_STATE = 6,
    TAG_SHIFT = 3,
};

struct pool {
    addr_t cached[POOL_EXACT_CLASSES]; /* by size / 8 */
    addr_t spare;
    bytes_t spare_size;
    unsigned cached_map; /* a clear bit: that list is empty */
    unsigned bin_map[POOL_BINS / 32];
    addr_t bump; /* holds an empty tag that ends the pool */
    addr_t end;  /* the bump pointer may go this far without asking `mem` */
    addr_t first, limit;
    bool wary;    /* verify tags and links before following them */
    bool damaged; /* a wary pool found a bad one, and no longer merges */
    addr_t bins[POOL_BINS];
};

static inline bytes_t tag_length(unsigned tag)
{
    return tag >> TAG_SHIFT;
}

static inline bytes_t tag_size(unsigned tag)
{
    return round_up(tag_length(tag), 8);
}

/* Starts a pool in `space`, whose ends are multiples of 8. With `mapped` false, `space` starts at
 * the bottom of `mem`'s region and is mapped as the pool grows. */
void pool_init(struct pool *pool, struct range space, bool mapped, bool wary);

/* A chunk of `length` bytes, tag included, rounded up to 8; 0 if none is found with a bounded
 * amount of merging. `length` is from POOL_MIN_CHUNK - 7 to POOL_MAX_BYTES. */
addr_t pool_take(struct pool *pool, bytes_t length);

/* The same, but merges and searches everything before it fails. */
addr_t pool_take_at_any_cost(struct pool *pool, bytes_t length);

/* Cuts a used chunk down to `length` bytes at `chunk + skip`, a multiple of 8, and frees the rest.
 */
void pool_trim(struct pool *pool, addr_t chunk, bytes_t skip, bytes_t length);

/* Grows a used chunk to `length` bytes in place, if what follows it is unused. */
bool pool_extend(struct pool *pool, addr_t chunk, bytes_t length);

/* With interrupts masked: merges a chunk with its neighbours and makes it free. */
void pool_merge(struct pool *pool, addr_t chunk, bytes_t size);

/* With interrupts masked: makes every unused chunk free, so that tags alone describe the pool. */
void pool_settle(struct pool *pool);

/* With interrupts masked: pushes a chunk smaller than POOL_SMALL on its list. */
HOT void pool_cache(struct pool *pool, addr_t chunk, bytes_t size)
{
    addr_t *list = (addr_t *)((char *)pool->cached + size / 2);
    addr_t next = *list;
    WORD(chunk + 4) = next;
    *list = chunk;
    if (!next)
        pool->cached_map |= 1U << size / 8;
}

/* pool_take() for a chunk smaller than POOL_SMALL, with the common cases inline. A wary caller
 * tags the chunks that it caches. Returns 0 when pool_take() has to decide. */
HOT addr_t pool_take_quickly(struct pool *pool, bytes_t length, bytes_t size, bool wary)
{
    irq_state state = irq_lock();
    addr_t *list = (addr_t *)((char *)pool->cached + size / 2);
    addr_t chunk = *list;
    if (likely(chunk)) {
        if (wary) {
            unsigned previous = (WORD(chunk) ^ size << TAG_SHIFT) - TAG_CACHED;
            if (unlikely(previous > TAG_PREVIOUS_FREE)) {
                irq_unlock(state);
                return 0;
            }
            WORD(chunk) = length << TAG_SHIFT | previous;
        }
        *list = WORD(chunk + 4);
    } else if (size <= pool->spare_size) {
        chunk = pool->spare;
        pool->spare = chunk + size;
        pool->spare_size -= size;
        WORD(chunk) = length << TAG_SHIFT;
    } else if (!(pool->cached_map | pool->bin_map[0] >> size / 8 | pool->bin_map[1]) &&
               pool->bump + size <= pool->end) {
        chunk = pool->bump;
        pool->bump = chunk + size;
        WORD(chunk) = length << TAG_SHIFT | (WORD(chunk) & TAG_PREVIOUS_FREE);
        WORD(chunk + size) = TAG_USED;
    }
    irq_unlock(state);
    return chunk;
}
