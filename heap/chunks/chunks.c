/* Searching, splitting and merging. A *run* is a stretch of unused bytes that is in no list. */
#include "heap/chunks/chunks.h"

#include <string.h>

#include "hal/mem.h"
#include "heap/chunks/bins.h"
#include "heap/shadow/shadow.h"

enum {
    /* A request that finds nothing pays for some merges, in proportion to its size. */
    LEAST_MERGES = 8,
    BYTES_PER_MERGE = 16,
    BYTES_PER_LAZY_MERGE = 256,
    RUN_SHARE = 32,      /* after a search has failed, the heap grows by this share without one */
    MAPPING_SHARE = 256, /* of the limit, which is mapped at a time */
};

void chunks_init(struct chunks *chunks, struct range space, bool mapped)
{
    memset(chunks, 0, sizeof *chunks);
    chunks->first = chunks->bump = space.start + TAG_BYTES;
    chunks->limit = space.end - TAG_BYTES;
    chunks->granules = (chunks->limit - chunks->first) / 8;
    chunks->mapped_end = mapped ? chunks->limit : chunks->first;
    if (!mapped)
        (void)mem_map_bottom(chunks->first + TAG_BYTES);
    chunk_at(chunks->bump)->tag = (struct tag){0};
}

/* Takes the free chunk that ends at `chunk` out of its bin, and returns it; or returns `chunk`. */
HOT addr_t join_previous(struct chunks *chunks, addr_t chunk)
{
    if (!chunk_at(chunk)->tag.follows_free)
        return chunk;
    addr_t previous = chunk - WORD(chunk - 4);
    if (!bins_remove(chunks, previous))
        return chunk;
    chunks->is_damaged |= previous + chunk_at(previous)->tag.length != chunk;
    return previous + chunk_at(previous)->tag.length == chunk ? previous : chunk;
}

/* The same for one that starts at `end`. Returns its end, or `end`. */
HOT addr_t join_next(struct chunks *chunks, addr_t end)
{
    struct tag tag = chunk_at(end)->tag;
    return tag.state == CHUNK_FREE && bins_remove(chunks, end) ? end + tag.length : end;
}

HOT struct range merge(struct chunks *chunks, addr_t chunk, bytes_t size)
{
    struct range run = {join_previous(chunks, chunk), join_next(chunks, chunk + size)};
    chunk_at(chunk)->tag = (struct tag){0}; /* left inside the run, it must not look taken */
    if (unlikely(range_holds(run, chunks->cursor)))
        chunks->cursor = run.start;
    return run;
}

__attribute__((noinline)) void chunks_free(struct chunks *chunks, addr_t chunk, bytes_t size)
{
    ASSERT(irq_is_masked());
    bins_insert(chunks, merge(chunks, chunk, size));
}

static void free_spare(struct chunks *chunks)
{
    addr_t spare = chunks->spare, end = chunks->spare_end;
    chunks->spare = chunks->spare_end = 0;
    if (spare)
        chunks_free(chunks, spare, end - spare);
}

/* Makes a chunk of the start of a run. After a small one, the rest becomes the spare. */
HOT addr_t split(struct chunks *chunks, struct range run, bytes_t size)
{
    addr_t rest = run.start + size;
    chunk_at(run.start)->tag = (struct tag){.length = size};
    chunk_at(run.end)->tag.follows_free = false;
    if (rest < run.end && size < SMALL_CHUNKS && !chunks->spare) {
        chunk_at(rest)->tag = (struct tag){0};
        chunks->spare = rest;
        chunks->spare_end = run.end;
    } else if (rest < run.end) {
        bins_insert(chunks, (struct range){rest, run.end});
    }
    return run.start;
}

static addr_t take_free(struct chunks *chunks, bytes_t size)
{
    addr_t chunk = bins_find(chunks, size);
    if (!chunk || !bins_remove(chunks, chunk))
        return 0;
    bytes_t whole = chunk_at(chunk)->tag.length;
    chunks->is_damaged |= whole < size;
    return whole < size ? 0 : split(chunks, (struct range){chunk, chunk + whole}, size);
}

/* Takes the first cached chunk of a class, and merges it. The run is empty if there is none. */
HOT struct range merge_cached(struct chunks *chunks, unsigned class)
{
    addr_t chunk = chunks->cached[class];
    bool is_sound = chunks_is_cached(chunks, chunk, class * 8);
    chunks->is_damaged |= chunk && !is_sound;
    if (!(chunks->cached[class] = is_sound ? chunk_at(chunk)->next : 0))
        chunks->cached_map &= ~(1U << class);
    return is_sound ? merge(chunks, chunk, class * 8) : (struct range){0};
}

/* Merges cached chunks until a run fits: first one that fits as it is, then the largest. */
static addr_t take_by_merging(struct chunks *chunks, bytes_t size, unsigned merges, irq_state state)
{
    while (irq_allow_pending(state), chunks->cached_map) {
        unsigned fitting = size < SMALL_CHUNKS ? chunks->cached_map & ~0U << size / 8 : 0;
        if (!fitting && !merges--)
            break;
        int class = fitting ? __builtin_ctz(fitting) : 31 - __builtin_clz(chunks->cached_map);
        struct range run = merge_cached(chunks, (unsigned)class);
        if (run.end - run.start >= size)
            return split(chunks, run, size);
        if (run.start)
            bins_insert(chunks, run);
    }
    return 0;
}

/* Lets the bump pointer reach `needed`. Interrupts are let in, so the caller must look again. */
COLD static bool map_more(struct chunks *chunks, addr_t needed, irq_state state)
{
    if (needed > chunks->limit)
        return false;
    addr_t old_end = chunks->mapped_end;
    bytes_t ahead = round_down((chunks->limit - chunks->first) / MAPPING_SHARE, 8);
    addr_t end = MIN(needed + ahead, chunks->limit);
    irq_unlock(state);
    bool mapped = mem_map_bottom(end + TAG_BYTES) || mem_map_bottom((end = needed) + TAG_BYTES);
    if (mapped && chunks->opens_shadow)
        shadow_fill_long(shadow_of(old_end), SHADOW_OPEN, (end - old_end) / GRANULE + 1);
    (void)irq_lock();
    if (mapped)
        chunks->mapped_end = MAX(chunks->mapped_end, end);
    return mapped;
}

/* Moves the bump pointer to the end of the topmost chunk. */
static void advance(struct chunks *chunks, addr_t chunk, bytes_t size)
{
    chunks->bump = chunk + size;
    chunk_at(chunks->bump)->tag = (struct tag){0};
}

/* A free chunk just below the untouched space is joined to it. */
static addr_t take_untouched(struct chunks *chunks, bytes_t size, irq_state state)
{
    for (;;) {
        struct range top = {join_previous(chunks, chunks->bump), chunks->bump};
        if (top.end - top.start >= size)
            return split(chunks, top, size);
        if (likely(top.start + size <= chunks->mapped_end)) {
            chunk_at(top.start)->tag = (struct tag){.length = size};
            advance(chunks, top.start, size);
            bytes_t run = round_down((chunks->bump - chunks->first) / RUN_SHARE, SMALL_CHUNKS);
            chunks->run_end = MIN(chunks->bump + run, chunks->mapped_end);
            return top.start;
        }
        if (top.start < top.end)
            bins_insert(chunks, top);
        if (!map_more(chunks, top.start + size, state))
            return 0;
    }
}

addr_t chunks_search(struct chunks *chunks, bytes_t size, irq_state state)
{
    ASSERT(irq_is_masked());
    if (chunks->spare) {
        free_spare(chunks);
        irq_allow_pending(state);
    }
    unsigned merges = chunks->merges_lazily ? 1 + size / BYTES_PER_LAZY_MERGE
                                            : LEAST_MERGES + size / BYTES_PER_MERGE;
    addr_t chunk = take_free(chunks, size);
    if (!chunk && chunks->cached_map)
        chunk = take_by_merging(chunks, size, merges, state);
    if (!chunk)
        chunk = take_untouched(chunks, size, state);
    irq_allow_pending(state);
    return chunk;
}

void chunks_merge_all(struct chunks *chunks, irq_state state)
{
    (void)take_by_merging(chunks, ~0U, ~0U, state);
    free_spare(chunks);
}

void chunks_retreat(struct chunks *chunks, irq_state state)
{
    chunks_merge_all(chunks, state);
    advance(chunks, join_previous(chunks, chunks->bump), 0);
    if (chunks->opens_shadow)
        shadow_poison(chunks->bump + TAG_BYTES, chunks->mapped_end - chunks->bump, SHADOW_RED_ZONE);
    chunks->mapped_end = chunks->run_end = chunks->bump;
    mem_unmap_bottom(chunks->bump + TAG_BYTES);
}

addr_t chunks_take_at_any_cost(struct chunks *chunks, bytes_t size, irq_state state)
{
    chunks_merge_all(chunks, state);
    do /* an interrupted search may have set aside what this one needs */
        irq_allow_pending(state);
    while (bins_put_back(chunks));
    while (bins_set_aside(chunks, size))
        irq_allow_pending(state);
    addr_t chunk = chunks_search(chunks, size, state);
    do
        irq_allow_pending(state);
    while (bins_put_back(chunks));
    return chunk;
}

void chunks_trim(struct chunks *chunks, addr_t chunk, bytes_t skip, bytes_t size, irq_state state)
{
    addr_t kept = chunk + skip, end = chunk + chunk_at(chunk)->tag.length;
    ASSERT(irq_is_masked() && kept + size <= end);
    if (skip) {
        chunk_at(kept)->tag = (struct tag){.length = end - kept};
        chunk_at(chunk)->tag.length = skip;
        irq_allow_pending(state);
        chunks_free(chunks, chunk, skip);
    }
    irq_allow_pending(state);
    chunk_at(kept)->tag.length = size;
    if (kept + size < end) {
        chunk_at(kept + size)->tag = (struct tag){0};
        chunks_free(chunks, kept + size, end - (kept + size));
    }
}

bool chunks_extend(struct chunks *chunks, addr_t chunk, bytes_t size, irq_state state)
{
    addr_t next = chunk + chunk_at(chunk)->tag.length, needed = chunk + size, end;
    ASSERT(irq_is_masked() && needed > next);
    for (;; irq_allow_pending(state)) {
        end = next + (chunk_at(next)->tag.state == CHUNK_FREE ? chunk_at(next)->tag.length : 0);
        if (needed <= (end == chunks->bump ? chunks->mapped_end : end))
            break;
        if (end == chunks->spare)
            free_spare(chunks);
        else if (end != chunks->bump || !map_more(chunks, needed, state))
            return false;
    }
    if (join_next(chunks, next) != end)
        return false;
    chunk_at(chunk)->tag.length = size;
    if (chunks->cursor == next)
        chunks->cursor = chunk;
    if (needed < end)
        bins_insert(chunks, (struct range){needed, end});
    else if (needed == end)
        chunk_at(end)->tag.follows_free = false;
    else
        advance(chunks, chunk, size);
    return true;
}
