#include "heap/pool.h"

#include <string.h>

#include "hal/mem.h"
#include "heap/shadow.h"

#define NEXT(chunk)     WORD((chunk) + 4)
#define PREVIOUS(chunk) WORD((chunk) + 8)

enum {
    PROBES = 3,      /* chunks tried in a bin that may or may not fit */
    BASE_MERGES = 8, /* a request pays for this many merges, and more for its size */
};

void pool_init(struct pool *pool, struct range space, bool mapped, bool wary)
{
    memset(pool, 0, sizeof *pool);
    pool->first = pool->bump = pool->end = space.start + 4;
    pool->limit = space.end - 4;
    pool->wary = wary;
    if (mapped)
        pool->end = pool->limit;
    else
        (void)mem_map_bottom(pool->end + 4);
    WORD(pool->bump) = TAG_USED;
}

/* Small sizes have a bin each. Above them, each power of two has two. */
HOT unsigned bin_of(bytes_t size)
{
    if (size < POOL_SMALL)
        return size / 8;
    unsigned shift = 30 - (unsigned)__builtin_clz(size);
    return MIN(POOL_EXACT_CLASSES - 16 + 2 * shift + (size >> shift), POOL_BINS - 1);
}

HOT bool is_chunk(const struct pool *pool, addr_t chunk)
{
    return chunk % 8 == 4 && chunk >= pool->first && chunk < pool->bump;
}

/* Overwritten bookkeeping must not send the pool's own writes astray. */
static bool verify_free(struct pool *pool, addr_t chunk, bytes_t size)
{
    bool sound = is_chunk(pool, chunk) && WORD(chunk) == (size << TAG_SHIFT | TAG_FREE) &&
                 size <= pool->bump - chunk && WORD(chunk + size - 4) == size;
    if (sound && size >= POOL_MIN_CHUNK)
        sound = is_chunk(pool, NEXT(chunk)) && is_chunk(pool, PREVIOUS(chunk));
    if (!sound) {
        pool->damaged = true;
        pool->bin_map[0] = pool->bin_map[1] = 0;
    }
    return sound;
}

/* Takes a free chunk out of its bin, a circular list. An 8-byte sliver is in none. */
HOT bool unlist(struct pool *pool, addr_t chunk, bytes_t size)
{
    if (pool->wary && (pool->damaged || !verify_free(pool, chunk, size)))
        return false;
    if (size < POOL_MIN_CHUNK)
        return true;
    unsigned bin = bin_of(size);
    addr_t next = NEXT(chunk), previous = PREVIOUS(chunk);
    if (next == chunk) {
        pool->bins[bin] = 0;
        pool->bin_map[bin / 32] &= ~(1U << bin % 32);
    } else {
        NEXT(previous) = next;
        PREVIOUS(next) = previous;
        if (pool->bins[bin] == chunk)
            pool->bins[bin] = next;
    }
    return true;
}

/* Makes a chunk with no unused neighbour free. */
HOT void list(struct pool *pool, addr_t chunk, bytes_t size)
{
    if (pool->damaged)
        return;
    WORD(chunk) = size << TAG_SHIFT | TAG_FREE;
    WORD(chunk + size - 4) = size;
    WORD(chunk + size) |= TAG_PREVIOUS_FREE;
    if (size < POOL_MIN_CHUNK)
        return;
    unsigned bin = bin_of(size);
    addr_t head = pool->bins[bin];
    if (head) {
        addr_t last = PREVIOUS(head);
        NEXT(chunk) = head;
        PREVIOUS(chunk) = last;
        NEXT(last) = PREVIOUS(head) = chunk;
    } else {
        pool->bins[bin] = NEXT(chunk) = PREVIOUS(chunk) = chunk;
        pool->bin_map[bin / 32] |= 1U << bin % 32;
    }
}

void pool_merge(struct pool *pool, addr_t chunk, bytes_t size)
{
    addr_t end = chunk + size;
    bool previous_free = WORD(chunk) & TAG_PREVIOUS_FREE;
    WORD(chunk) = TAG_CACHED; /* a tag that merging leaves behind must not look used */
    if (previous_free) {
        bytes_t before = WORD(chunk - 4);
        chunk -= before;
        if (!unlist(pool, chunk, before))
            return;
    }
    if (end == pool->spare && pool->spare_size) { /* the spare has no tag, and no free neighbour */
        pool->spare = chunk;
        pool->spare_size += end - chunk;
        return;
    }
    if ((WORD(end) & TAG_STATE) == TAG_FREE) {
        bytes_t after = tag_length(WORD(end));
        if (!unlist(pool, end, after))
            return;
        end += after;
    }
    if (chunk == pool->spare + pool->spare_size) {
        pool->spare_size += end - chunk;
        WORD(end) &= ~(unsigned)TAG_PREVIOUS_FREE;
    } else {
        list(pool, chunk, end - chunk);
    }
}

HOT void retire_spare(struct pool *pool)
{
    if (pool->spare_size)
        list(pool, pool->spare, pool->spare_size);
    pool->spare = pool->spare_size = 0;
}

/* Merges one cached chunk: the smallest of class `from` or above, else the largest. */
static void merge_one_cached(struct pool *pool, unsigned from)
{
    unsigned above = from < POOL_EXACT_CLASSES ? pool->cached_map >> from << from : 0;
    unsigned class =
        (unsigned)(above ? __builtin_ctz(above) : 31 - __builtin_clz(pool->cached_map));
    addr_t chunk = pool->cached[class], next = 0;
    if (chunk && pool->wary &&
        (!is_chunk(pool, chunk) ||
         (WORD(chunk) & ~(unsigned)TAG_PREVIOUS_FREE) != (class * 8 << TAG_SHIFT | TAG_CACHED))) {
        pool->damaged = true;
    } else if (chunk) {
        next = NEXT(chunk);
        pool_merge(pool, chunk, class * 8);
    }
    pool->cached[class] = next;
    if (!next)
        pool->cached_map &= ~(1U << class);
}

void pool_settle(struct pool *pool)
{
    while (pool->cached_map)
        merge_one_cached(pool, 0);
    retire_spare(pool);
}

/* The smallest class of free chunk that fits. A bin that may not fit is turned as it is probed,
 * so that the next search sees other chunks. */
HOT addr_t find_free(struct pool *pool, bytes_t size)
{
    unsigned bin = bin_of(size), map;
    if (bin < POOL_EXACT_CLASSES) {
        if ((map = pool->bin_map[0] >> bin))
            return pool->bins[bin + (unsigned)__builtin_ctz(map)];
        map = pool->bin_map[1];
    } else {
        addr_t chunk = pool->bins[bin];
        for (int probes = PROBES; chunk && probes && !pool->damaged; probes--) {
            if (tag_length(WORD(chunk)) >= size)
                return chunk;
            if (NEXT(chunk) == chunk || !is_chunk(pool, NEXT(chunk)))
                break;
            pool->bins[bin] = chunk = NEXT(chunk);
        }
        map = pool->bin_map[1] & ~1U << (bin - POOL_EXACT_CLASSES);
    }
    return map ? pool->bins[POOL_EXACT_CLASSES + __builtin_ctz(map)] : 0;
}

HOT addr_t cut_from_spare(struct pool *pool, bytes_t length, bytes_t size)
{
    addr_t chunk = pool->spare;
    pool->spare += size;
    pool->spare_size -= size;
    WORD(chunk) = length << TAG_SHIFT;
    return chunk;
}

/* The rest of a chunk split for a small request becomes the spare. */
HOT addr_t take_unused(struct pool *pool, bytes_t length, bytes_t size)
{
    addr_t chunk = find_free(pool, size);
    bytes_t whole = chunk ? tag_length(WORD(chunk)) : ~0U;
    if (size <= pool->spare_size && pool->spare_size < whole)
        return cut_from_spare(pool, length, size);
    if (!chunk || !unlist(pool, chunk, whole))
        return 0;
    WORD(chunk) = length << TAG_SHIFT;
    if (size >= POOL_SMALL && whole > size) {
        list(pool, chunk + size, whole - size);
        return chunk;
    }
    WORD(chunk + whole) &= ~(unsigned)TAG_PREVIOUS_FREE;
    if (whole > size) {
        retire_spare(pool);
        pool->spare = chunk + size;
        pool->spare_size = whole - size;
    }
    return chunk;
}

/* Lets the bump pointer reach `needed`. Interrupts are let in, so the caller must look again. */
static bool map_more(struct pool *pool, addr_t needed, irq_state state)
{
    if (needed > pool->limit)
        return false;
    addr_t old_end = pool->end;
    addr_t end = MIN(needed + round_down((pool->limit - pool->first) / 256, 8), pool->limit);
    irq_unlock(state);
    bool mapped = mem_map_bottom(end + 4) || mem_map_bottom((end = needed) + 4);
    if (mapped && !pool->wary)
        shadow_open(old_end - 4, end - old_end + 8);
    (void)irq_lock();
    if (mapped)
        pool->end = MAX(pool->end, end);
    return mapped;
}

/* How many unused bytes lie just below the bump pointer. */
HOT bytes_t unused_top(struct pool *pool)
{
    if (pool->spare + pool->spare_size == pool->bump)
        return pool->spare_size;
    if (!(WORD(pool->bump) & TAG_PREVIOUS_FREE) || pool->damaged)
        return 0;
    bytes_t size = WORD(pool->bump - 4);
    return !pool->wary || verify_free(pool, pool->bump - size, size) ? size : 0;
}

/* Advances the bump pointer, joining an unused top chunk to the untouched space. */
static addr_t take_untouched(struct pool *pool, bytes_t length, bytes_t size, irq_state state)
{
    addr_t chunk;
    while ((chunk = pool->bump - unused_top(pool)) + size > pool->end)
        if (!map_more(pool, chunk + size, state))
            return 0;
    if (chunk == pool->spare && pool->spare_size)
        pool->spare = pool->spare_size = 0;
    else if (chunk != pool->bump)
        (void)unlist(pool, chunk, pool->bump - chunk);
    WORD(chunk) = length << TAG_SHIFT;
    if (chunk + size < pool->bump) { /* the top chunk was large enough after all */
        list(pool, chunk + size, pool->bump - (chunk + size));
    } else {
        pool->bump = chunk + size;
        WORD(pool->bump) = TAG_USED;
    }
    return chunk;
}

addr_t pool_take(struct pool *pool, bytes_t length)
{
    bytes_t size = round_up(length, 8);
    unsigned merges = BASE_MERGES + size / POOL_MIN_CHUNK;
    irq_state state = irq_lock();
    addr_t chunk;
    while (!(chunk = take_unused(pool, length, size))) {
        irq_breathe(state);
        bool one_fits = size < POOL_SMALL && pool->cached_map >> size / 8;
        if (!pool->cached_map || (merges == 0 && !one_fits)) {
            chunk = take_untouched(pool, length, size, state);
            break;
        }
        merges -= merges > 0;
        merge_one_cached(pool, size / 8);
        irq_breathe(state);
    }
    irq_unlock(state);
    return chunk;
}

addr_t pool_take_at_any_cost(struct pool *pool, bytes_t length)
{
    irq_state state = irq_lock();
    for (; pool->cached_map; irq_breathe(state))
        merge_one_cached(pool, 0);
    irq_unlock(state);

    /* Each try turns the request's own bin, which cannot hold more chunks than this. */
    unsigned bin = bin_of(round_up(length, 8));
    unsigned tries = (pool->bump - pool->first) / MAX(length / 2, POOL_SMALL) / PROBES + 1;
    addr_t chunk;
    do
        chunk = pool_take(pool, length);
    while (!chunk && pool->bins[bin] && --tries);
    return chunk;
}

/* Splits a used chunk into two used ones. */
static void split(addr_t chunk, bytes_t first_length)
{
    bytes_t first_size = round_up(first_length, 8), rest = tag_size(WORD(chunk)) - first_size;
    WORD(chunk) = first_length << TAG_SHIFT | (WORD(chunk) & TAG_PREVIOUS_FREE);
    if (rest)
        WORD(chunk + first_size) = rest << TAG_SHIFT;
}

void pool_trim(struct pool *pool, addr_t chunk, bytes_t skip, bytes_t length)
{
    irq_state state = irq_lock();
    if (skip) {
        split(chunk, skip);
        pool_merge(pool, chunk, skip);
        chunk += skip;
        irq_breathe(state);
    }
    bytes_t size = round_up(length, 8), rest = tag_size(WORD(chunk)) - size;
    split(chunk, length);
    if (rest)
        pool_merge(pool, chunk + size, rest);
    irq_unlock(state);
}

bool pool_extend(struct pool *pool, addr_t chunk, bytes_t length)
{
    addr_t needed = chunk + round_up(length, 8);
    irq_state state = irq_lock();
    addr_t next = chunk + tag_size(WORD(chunk)), end;
    bool is_spare, fits;
    do {
        is_spare = next == pool->spare && pool->spare_size;
        end = next;
        if (is_spare)
            end += pool->spare_size;
        else if ((WORD(next) & TAG_STATE) == TAG_FREE)
            end += tag_length(WORD(next));
        fits = needed <= (end == pool->bump ? pool->end : end);
    } while (!fits && end == pool->bump && map_more(pool, needed, state));

    if (fits) {
        if (is_spare)
            pool->spare = pool->spare_size = 0;
        else if (end != next)
            (void)unlist(pool, next, end - next);
        WORD(chunk) = length << TAG_SHIFT | (WORD(chunk) & TAG_PREVIOUS_FREE);
        if (needed < end) {
            list(pool, needed, end - needed);
        } else if (needed == end) {
            WORD(end) &= ~(unsigned)TAG_PREVIOUS_FREE;
        } else {
            pool->bump = needed;
            WORD(needed) = TAG_USED;
        }
    }
    irq_unlock(state);
    return fits;
}
