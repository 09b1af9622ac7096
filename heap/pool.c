#include "heap/pool.h"

#include <string.h>

#include "hal/mem.h"
#include "heap/pool_bins.h"
#include "heap/shadow.h"

enum {
    SET_ASIDE = 0, /* no chunk has this bin's size */
    PROBES = 3,    /* chunks tried in a bin whose sizes may or may not fit */

    /* A request pays for a few merges, and for more by its size. */
    BASE_MERGES = 8,
    BYTES_PER_MERGE = 16,
    BYTES_PER_MERGE_WITH_SLACK = 512,
    MOST_MERGES_WITH_SLACK = 32,
    GROWTH_SHARE = 32, /* a pool that is not wary grows by this share of itself */
};

void pool_init(struct pool *pool, struct range space, bool mapped, bool wary)
{
    memset(pool, 0, sizeof *pool);
    pool->first = pool->bump = pool->end = space.start + 4;
    pool->limit = space.end - 4;
    pool->base = space.start + 8;
    pool->granules = (space.end - pool->base) / 8;
    pool->wary = wary;
    if (mapped)
        pool->end = pool->limit;
    else
        (void)mem_map_bottom(pool->end + 4);
    WORD(pool->bump) = 0;
}

void pool_merge(struct pool *pool, addr_t chunk, bytes_t size)
{
    merge(pool, chunk, size, false, true);
}

void pool_give_back(struct pool *pool, addr_t chunk)
{
    irq_state state = irq_lock();
    merge(pool, chunk, tag_length(WORD(chunk)), false, false);
    irq_unlock(state);
}

/* Takes the first cached chunk of a class, or returns 0. Clears the bit of a list that is empty. */
HOT addr_t uncache(struct pool *pool, unsigned class, bool wary)
{
    addr_t body = pool->cached[class], chunk = body - TAG_BYTES;
    if (unlikely(body <= POOL_LIST_END)) {
        chunk = 0;
    } else if (wary && unlikely(!is_word_of_ram(chunk) || pool_tag_mismatch(body, class) > 1)) {
        pool->damaged = true;
        chunk = 0;
    } else if ((pool->cached[class] = WORD(body)) != POOL_LIST_END) {
        return chunk;
    }
    pool->cached[class] = 0;
    pool->cached_map &= ~(1U << class);
    return chunk;
}

static void merge_any_cached(struct pool *pool)
{
    unsigned class = (unsigned)__builtin_ctz(pool->cached_map);
    addr_t chunk = uncache(pool, class, true);
    if (chunk)
        pool_merge(pool, chunk, class * 8);
}

void pool_settle(struct pool *pool)
{
    while (pool->cached_map)
        merge_any_cached(pool);
    retire_spare(pool);
    pool->spare = pool->spare_size = 0;
}

/* The first chunk of the lowest bin that both `*map` and `mask` name. Interrupts may be let in. */
HOT addr_t first_of(const addr_t *bins, unsigned *map, unsigned mask, irq_state state)
{
    for (unsigned candidates; (candidates = *map & mask); irq_breathe(state)) {
        unsigned bin = (unsigned)__builtin_ctz(candidates);
        if (likely(bins[bin]))
            return bins[bin];
        *map &= ~(1U << bin);
    }
    return 0;
}

HOT addr_t find_small(struct pool *pool, bytes_t size, irq_state state)
{
    addr_t chunk = first_of(pool->bins, &pool->small_map, ~0U << size / 8, state);
    return chunk ? chunk : first_of(pool->bins + POOL_EXACT_CLASSES, &pool->large_map, ~0U, state);
}

HOT addr_t find_large(struct pool *pool, bytes_t size, irq_state state, bool wary)
{
    const addr_t *bins = pool->bins + POOL_EXACT_CLASSES;
    unsigned bin = large_bin(size);
    addr_t chunk = bins[bin];
    for (int probes = PROBES; chunk && tag_length(WORD(chunk)) < size;) {
        chunk = --probes ? NEXT(chunk) : 0;
        if (wary && !is_word_of_ram(chunk))
            chunk = 0;
    }
    return chunk ? chunk : first_of(bins, &pool->large_map, ~1U << bin, state);
}

HOT addr_t cut_from_spare(struct pool *pool, bytes_t size)
{
    pool->spare += size;
    pool->spare_size -= size;
    return pool->spare - size;
}

/* Splits the free chunk of the smallest class that fits, or the spare if that is smaller. The rest
 * of a chunk split for a small request becomes the spare. */
HOT addr_t take_unused(struct pool *pool, bytes_t size, irq_state state, bool wary)
{
    addr_t chunk =
        size < POOL_SMALL ? find_small(pool, size, state) : find_large(pool, size, state, wary);
    bytes_t whole = chunk ? tag_length(WORD(chunk)) : ~0U;
    if (size <= pool->spare_size && pool->spare_size < whole)
        return cut_from_spare(pool, size);
    if (!chunk || (wary && !has_footer(pool, chunk, MAX(whole, size))) ||
        !unlist(pool, chunk, SMALLEST_LISTED, wary))
        return 0;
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
COLD static bool map_more(struct pool *pool, addr_t needed, irq_state state)
{
    if (needed > pool->limit)
        return false;
    addr_t old_end = pool->end;
    addr_t end = MIN(needed + round_down((pool->limit - pool->first) / 256, 8), pool->limit);
    irq_unlock(state);
    bool mapped = (!COMPACT && mem_map_bottom(end + 4)) || mem_map_bottom((end = needed) + 4);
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
    if (pool->spare_size && pool->spare + pool->spare_size == pool->bump)
        return pool->spare_size;
    if (!(WORD(pool->bump) & TAG_PREVIOUS_FREE) || pool->damaged)
        return 0;
    bytes_t size = WORD(pool->bump - 4);
    return size <= pool->bump - pool->first && size % 8 == 0 ? size : give_up_bins(pool);
}

/* Advances the bump pointer, joining an unused top chunk to the untouched space. */
HOT addr_t take_untouched(struct pool *pool, bytes_t size, irq_state state, bool wary)
{
    addr_t chunk;
    while (unlikely((chunk = pool->bump - unused_top(pool)) + size > pool->end))
        if (!map_more(pool, chunk + size, state))
            return 0;
    if (chunk != pool->bump) {
        if (chunk == pool->spare && pool->spare_size)
            pool->spare = pool->spare_size = 0;
        else if (!unlist(pool, chunk, pool->bump - chunk, wary))
            return 0;
    }
    if (unlikely(chunk + size < pool->bump)) { /* the top chunk was large enough after all */
        list_and_tell(pool, chunk + size, pool->bump - (chunk + size));
        return chunk;
    }
    pool->bump = chunk + size;
    if (!wary && size < POOL_SMALL) { /* a little more, so that the next requests need not search */
        retire_spare(pool);
        pool->spare = pool->bump;
        pool->spare_size = round_down((chunk - pool->first) / GROWTH_SHARE, 8);
        pool->spare_size = MIN(pool->spare_size, pool->end - pool->bump);
        pool->bump += pool->spare_size;
    }
    WORD(pool->bump) = 0;
    if (!COMPACT && wary &&
        !(pool->cached_map | pool->small_map | pool->large_map | pool->spare_size))
        pool->open_end = pool->end;
    return chunk;
}

/* Merges cached chunks until the spare fits: first one that fits as it is, then the largest. */
HOT addr_t take_by_merging(struct pool *pool, bytes_t size, irq_state state, bool wary)
{
    int merges = !COMPACT && pool->has_slack
                     ? MIN(size / BYTES_PER_MERGE_WITH_SLACK, MOST_MERGES_WITH_SLACK)
                     : BASE_MERGES + size / BYTES_PER_MERGE;
    for (unsigned map; irq_breathe(state), (map = pool->cached_map);) {
        unsigned class = 31 - (unsigned)__builtin_clz(map);
        if (class * 8 >= size) {
            class = (unsigned)__builtin_ctz(map >> size / 8) + size / 8;
            merges = MAX(merges, 1);
        }
        if (merges == 0)
            break;
        for (addr_t chunk; (chunk = uncache(pool, class, wary));) {
            merge(pool, chunk, class * 8, true, wary);
            irq_breathe(state);
            if (pool->spare_size >= size)
                return cut_from_spare(pool, size);
            if (--merges == 0)
                break;
        }
    }
    return take_untouched(pool, size, state, wary);
}

/* Compiled for speed, each of these two has one copy that is wary and one that is not. */
__attribute__((noinline)) static addr_t take_last(struct pool *pool, bytes_t size, irq_state state)
{
    return COMPACT || pool->wary ? take_by_merging(pool, size, state, true)
                                 : take_by_merging(pool, size, state, false);
}

addr_t pool_take_slowly(struct pool *pool, unsigned tag)
{
    bytes_t size = tag_size(tag);
    irq_state state = irq_lock();
    addr_t chunk = COMPACT || pool->wary ? take_unused(pool, size, state, true)
                                         : take_unused(pool, size, state, false);
    if (chunk || (chunk = take_last(pool, size, state)))
        WORD(chunk) = tag;
    irq_unlock(state);
    return chunk;
}

addr_t pool_take(struct pool *pool, unsigned tag)
{
    addr_t body;
    unsigned class = tag_class(tag);
    irq_state state = irq_lock();
    bool found = COMPACT
                     ? class < POOL_EXACT_CLASSES && pool_take_cached(pool, class, tag, true, &body)
                     : pool_take_quickly(pool, class, tag, true, &body);
    irq_unlock(state);
    return found ? body - TAG_BYTES : pool_take_slowly(pool, tag);
}

/* Moves a list's first chunk to the bin that is set aside, or from there back to its own. */
static void move_first(struct pool *pool, unsigned bin)
{
    addr_t chunk = pool->bins[bin];
    bytes_t size = tag_length(WORD(chunk));
    if (!unlist(pool, chunk, size, true))
        return;
    if (bin == SET_ASIDE)
        list(pool, chunk, size);
    else
        push(&pool->bins[SET_ASIDE], chunk);
}

static void put_back_set_aside(struct pool *pool, irq_state state)
{
    for (; pool->bins[SET_ASIDE]; irq_breathe(state))
        move_first(pool, SET_ASIDE);
}

/* A search looks at the first few chunks of the request's own bin. This brings one that fits to
 * the front, without holding on to a chunk while interrupts are let in. */
addr_t pool_take_at_any_cost(struct pool *pool, unsigned tag)
{
    bytes_t size = tag_size(tag);
    unsigned bin = POOL_EXACT_CLASSES + large_bin(MAX(size, POOL_SMALL));
    irq_state state = irq_lock();
    put_back_set_aside(pool, state);
    for (; pool->cached_map; irq_breathe(state))
        merge_any_cached(pool);
    for (; pool->bins[bin] && tag_length(WORD(pool->bins[bin])) < size; irq_breathe(state))
        move_first(pool, bin);
    irq_unlock(state);
    addr_t chunk = pool_take_slowly(pool, tag);
    put_back_set_aside(pool, irq_lock());
    irq_unlock(state);
    return chunk;
}

/* Splits a used chunk into one for `tag` and a used rest. Returns the rest's size. */
static bytes_t split(addr_t chunk, unsigned tag)
{
    bytes_t rest = tag_size(WORD(chunk)) - tag_size(tag);
    WORD(chunk) = tag | (WORD(chunk) & TAG_PREVIOUS_FREE);
    if (rest)
        WORD(chunk + tag_size(tag)) = rest << TAG_SHIFT;
    return rest;
}

void pool_trim(struct pool *pool, addr_t chunk, bytes_t skip, unsigned tag)
{
    irq_state state = irq_lock();
    if (skip) {
        (void)split(chunk, skip << TAG_SHIFT);
        pool_merge(pool, chunk, skip);
        chunk += skip;
        irq_breathe(state);
    }
    bytes_t rest = split(chunk, tag);
    if (rest)
        pool_merge(pool, chunk + tag_size(tag), rest);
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
            (void)unlist(pool, next, end - next, false);
        WORD(chunk) = length << TAG_SHIFT | (WORD(chunk) & TAG_PREVIOUS_FREE);
        if (needed < end) {
            list_and_tell(pool, needed, end - needed);
        } else if (needed == end) {
            WORD(end) &= ~(unsigned)TAG_PREVIOUS_FREE;
        } else {
            pool->bump = needed;
            WORD(needed) = 0;
        }
    }
    irq_unlock(state);
    return fits;
}
