/* The free lists that the `guarded` and `fast` managers share.
 *
 * A chunk is a multiple of 8 bytes. It starts with a 4-byte tag, so its body is 8-aligned:
 *
 *     taken    | tag | body ...                      |
 *     cached   | tag | next |                        |
 *     free     | tag | next | previous | ...  | size |
 *
 * A small chunk that is given back is *cached*: pushed, unmerged, on the list of its exact size.
 * Large chunks, and cached ones when a request finds nothing, become *free*: merged with their free
 * neighbours, and put in the bin of their size class. What is left of the last chunk that was split
 * is the *spare*, which small requests are cut from. Above them all, from the bump pointer on, is
 * the untouched space.
 *
 * Every function but chunks_init() needs interrupts masked. One that takes the earlier `state` lets
 * them in between its steps, so the chunks may have changed by the time it returns. */
#pragma once

#include "hal/irq.h"

enum {
    TAG_BYTES = 4,
    CACHED_CLASSES = 32, /* a small chunk's class is its size / 8 */
    SMALL_CHUNKS = CACHED_CLASSES * 8,
    BINS = 64,
    LARGEST_CHUNK = (1 << 28) - 8,
};

enum chunk_state {
    CHUNK_PLAIN,     /* taken, cached or spare: not to be merged with */
    CHUNK_ALLOCATED, /* this and the next are for the guarded heap to set */
    CHUNK_QUARANTINED,
    CHUNK_FREE,
};

struct tag {
    unsigned follows_free : 1; /* the word before this is the size of a free chunk */
    unsigned state : 2;
    unsigned is_wide : 1; /* for the guarded heap to set */
    unsigned length : 28; /* its owner may lower this by up to 7, to record an exact size */
};

struct chunk {
    struct tag tag;
    addr_t next, previous;
};

struct chunks {
    bool opens_shadow;  /* of what it maps, for an owner without guards */
    bool merges_lazily; /* for an owner that holds much back anyway */
    bool is_damaged;    /* a tag or a link was wrong, and what it led to has been given up */
    addr_t first;
    unsigned granules; /* from the first chunk to the limit */
    addr_t bump;       /* an empty tag stands there */
    addr_t run_end;    /* the bump pointer may go this far without another search */
    addr_t mapped_end; /* and this far without asking `mem` */
    addr_t limit;
    addr_t spare, spare_end;
    addr_t cursor; /* a walker's next chunk, or 0; it is moved back when that is merged away */
    unsigned cached_map; /* a clear bit: that list is empty */
    uint64_t bin_map;    /* likewise, and a set bit: it is not */
    addr_t cached[CACHED_CLASSES];
    addr_t bins[BINS];
};

/* Starts in `space`, whose ends are multiples of 8. With `mapped` false, `space` starts at the
 * bottom of `mem`'s region, and is mapped as the bump pointer advances. */
void chunks_init(struct chunks *chunks, struct range space, bool mapped);

static inline struct chunk *chunk_at(addr_t address)
{
    return pointer_to(address);
}

static inline bytes_t chunk_size(addr_t chunk)
{
    return round_up(chunk_at(chunk)->tag.length, 8);
}

/* Whether a chunk could start here. A link is tested so before it is followed. Rotating divides by
 * 8, and turns any remainder into a number that is too large. */
HOT bool chunks_could_start(const struct chunks *chunks, addr_t chunk)
{
    return rotate_right(chunk - chunks->first, 3) < chunks->granules;
}

/* Whether the head of a class's list is what was put there. */
HOT bool chunks_is_cached(const struct chunks *chunks, addr_t chunk, bytes_t size)
{
    return chunks_could_start(chunks, chunk) && chunk_at(chunk)->tag.state == CHUNK_PLAIN &&
           chunk_at(chunk)->tag.length == size;
}

/* Cuts a chunk off the front of the spare or of the untouched space. */
HOT addr_t chunks_cut(addr_t *front, bytes_t size)
{
    addr_t chunk = *front;
    *front = chunk + size;
    chunk_at(chunk + size)->tag = (struct tag){0};
    chunk_at(chunk)->tag.length = size;
    return chunk;
}

/* The rare step of chunks_take(): looks in the bins, merges, and at last moves the bump pointer. */
addr_t chunks_search(struct chunks *chunks, bytes_t size, irq_state state);

/* A plain chunk of `size` bytes, a multiple of 8 up to LARGEST_CHUNK. 0 if none is found with a
 * bounded amount of work. With `validates`, a damaged list is noticed and not followed. */
HOT addr_t chunks_take(struct chunks *chunks, bytes_t size, bool validates, irq_state state)
{
    ASSERT(irq_is_masked() && size && size % 8 == 0);
    if (likely(size < SMALL_CHUNKS)) {
        addr_t chunk = chunks->cached[size / 8];
        if (likely(chunk && (!validates || chunks_is_cached(chunks, chunk, size)))) {
            chunks->cached[size / 8] = chunk_at(chunk)->next;
            return chunk;
        }
        if (chunks->spare + size < chunks->spare_end)
            return chunks_cut(&chunks->spare, size);
        if (chunks->bump + size <= chunks->run_end)
            return chunks_cut(&chunks->bump, size);
    }
    return chunks_search(chunks, size, state);
}

/* The same, but merges and searches everything before it fails. */
addr_t chunks_take_at_any_cost(struct chunks *chunks, bytes_t size, irq_state state);

/* Merges a chunk with its free neighbours, and puts the whole in its bin. */
void chunks_free(struct chunks *chunks, addr_t chunk, bytes_t size);

/* Gives back a chunk whose tag is plain, and holds its `size`. */
HOT void chunks_give_back(struct chunks *chunks, addr_t chunk, bytes_t size, irq_state state)
{
    ASSERT(irq_is_masked() && size % 8 == 0 && size == chunk_at(chunk)->tag.length);
    ASSERT(chunk_at(chunk)->tag.state == CHUNK_PLAIN);
    if (unlikely(size >= SMALL_CHUNKS)) {
        irq_allow_pending(state);
        chunks_free(chunks, chunk, size);
        return;
    }
    addr_t next = chunks->cached[size / 8];
    chunk_at(chunk)->next = next;
    chunks->cached[size / 8] = chunk;
    if (!next)
        chunks->cached_map |= 1U << size / 8;
}

/* Cuts a plain chunk down to `size` bytes from `skip` on, both multiples of 8, and frees the rest.
 */
void chunks_trim(struct chunks *chunks, addr_t chunk, bytes_t skip, bytes_t size, irq_state state);

/* Grows a plain chunk to `size` bytes in place, if what follows it is unused. */
bool chunks_extend(struct chunks *chunks, addr_t chunk, bytes_t size, irq_state state);

/* For chunks that are mapped as they grow: moves the bump pointer back over the unused ones at the
 * top, and gives their memory to `mem`. No other call may be under way. */
void chunks_retreat(struct chunks *chunks, irq_state state);

/* Makes every unused chunk free, so that tags alone describe them all. */
void chunks_merge_all(struct chunks *chunks, irq_state state);
