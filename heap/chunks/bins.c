#include "heap/chunks/bins.h"

#include <string.h>

enum {
    SMALLEST_LISTED = 16, /* a free chunk of 8 bytes has no room for links, and is in no bin */
    SET_ASIDE = 0,        /* no chunk has this bin's size */
    PROBES = 3,
    EVEN_BINS = 14,
};

/* Small sizes have a bin each. Up to 2 KiB, large ones have one for every 128 bytes, and from there
 * one for each power of two. */
HOT unsigned bin_of(bytes_t size)
{
    if (size < SMALL_CHUNKS)
        return size / 8;
    unsigned step = (size - SMALL_CHUNKS) / 128;
    return CACHED_CLASSES + (step < EVEN_BINS ? step : 34 - (unsigned)__builtin_clz(size));
}

HOT void push(struct chunks *chunks, unsigned bin, addr_t chunk)
{
    addr_t next = chunks->bins[bin];
    chunk_at(chunk)->next = next;
    chunk_at(chunk)->previous = 0;
    chunks->bins[bin] = chunk;
    if (next)
        chunk_at(next)->previous = chunk;
    else
        chunks->bin_map |= 1ULL << bin;
}

void bins_insert(struct chunks *chunks, struct range run)
{
    ASSERT(irq_is_masked() && run.start < run.end);
    bytes_t size = run.end - run.start;
    chunk_at(run.start)->tag = (struct tag){.state = CHUNK_FREE, .length = size};
    WORD(run.end - 4) = size;
    chunk_at(run.end)->tag.follows_free = true;
    if (size >= SMALLEST_LISTED)
        push(chunks, bin_of(size), run.start);
}

COLD static bool give_up(struct chunks *chunks)
{
    chunks->is_damaged = true;
    chunks->bin_map = 0;
    memset(chunks->bins, 0, sizeof chunks->bins);
    return false;
}

HOT bool has_sound_tags(const struct chunks *chunks, addr_t chunk)
{
    if (!chunks_could_start(chunks, chunk))
        return false;
    struct tag tag = chunk_at(chunk)->tag;
    return tag.state == CHUNK_FREE && tag.length &&
           chunks_could_start(chunks, chunk + tag.length - 8) &&
           WORD(chunk + tag.length - 4) == tag.length;
}

bool bins_remove(struct chunks *chunks, addr_t chunk)
{
    ASSERT(irq_is_masked());
    if (unlikely(!has_sound_tags(chunks, chunk)))
        return give_up(chunks);
    const struct chunk *links = chunk_at(chunk);
    if (links->tag.length < SMALLEST_LISTED)
        return true;

    addr_t next = links->next, previous = links->previous;
    unsigned bin = chunks->bins[SET_ASIDE] == chunk ? SET_ASIDE : bin_of(links->tag.length);
    if (unlikely(previous && !chunks_could_start(chunks, previous)))
        return give_up(chunks);
    addr_t *link = previous ? &chunk_at(previous)->next : &chunks->bins[bin];
    if (unlikely(*link != chunk))
        return give_up(chunks);
    if (unlikely(next && (!chunks_could_start(chunks, next) || chunk_at(next)->previous != chunk)))
        return give_up(chunks);

    *link = next;
    if (next)
        chunk_at(next)->previous = previous;
    else if (!previous)
        chunks->bin_map &= ~(1ULL << bin);
    return true;
}

addr_t bins_find(const struct chunks *chunks, bytes_t size)
{
    ASSERT(irq_is_masked());
    unsigned bin = bin_of(size);
    addr_t chunk = chunks->bins[bin];
    for (int probes = 0; probes < PROBES && chunks_could_start(chunks, chunk); probes++) {
        if (chunk_at(chunk)->tag.length >= size)
            return chunk;
        chunk = chunk_at(chunk)->next;
    }
    uint64_t larger = chunks->bin_map >> bin >> 1;
    return larger ? chunks->bins[bin + 1 + (unsigned)__builtin_ctzll(larger)] : 0;
}

bool bins_set_aside(struct chunks *chunks, bytes_t size)
{
    addr_t chunk = chunks->bins[bin_of(size)];
    if (!chunk || chunk_at(chunk)->tag.length >= size || !bins_remove(chunks, chunk))
        return false;
    push(chunks, SET_ASIDE, chunk);
    return true;
}

bool bins_put_back(struct chunks *chunks)
{
    addr_t chunk = chunks->bins[SET_ASIDE];
    if (!chunk || !bins_remove(chunks, chunk))
        return false;
    push(chunks, bin_of(chunk_at(chunk)->tag.length), chunk);
    return true;
}
