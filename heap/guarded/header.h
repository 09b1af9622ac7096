/* A guarded block. It is known by `start`, the address of its payload.
 *
 *                  +-----+-----------+------+-------------+--------+-----------+------------+
 *     allocated    | tag | allocated | seal | payload ... | canary |  canary   | callers .. |
 *     quarantined  | tag | allocated | seal | payload ... | canary | freed at  | callers .. |
 *                  +-----+-----------+------+-------------+--------+-----------+------------+
 *                  |<------- header ------->|             | 0 to 7 |<------- trailer ------>|
 *
 * A trailer and the next header make the 16 guarded bytes between two payloads. A *wide* block has
 * more after its trailer, the last word of which holds its `start`. */
#pragma once

#include "heap/chunks/chunks.h"
#include "heap/shadow/shadow.h"
#include "heap/site.h"

struct header {
    struct tag tag;   /* the chunk's: its length is the payload's exact size plus the overhead */
    site_t allocated; /* where */
    unsigned seal;    /* a checksum of the length, the site, and the link to a next block */
};

struct trailer {
    union {
        unsigned canary;
        site_t freed;
    };
    site_t callers[]; /* of the allocation, then of the free; only if more than one frame is kept */
};

enum {
    WIDE_BYTES = 112
};

#define CANARY     0xCBCBCBCBU
#define FREED_FILL 0xDDDDDDDDU
#define SEAL_KEY   0xA5A5A5A5U /* so that a header of zeros has no valid seal */

static inline addr_t chunk_of(addr_t start)
{
    return start - sizeof(struct header);
}

static inline struct header *header_of(addr_t start)
{
    return pointer_to(chunk_of(start));
}

static inline struct trailer *trailer_of(addr_t start, bytes_t size)
{
    return pointer_to(start + round_up(size, GRANULE));
}

HOT unsigned header_checksum(const struct header *header)
{
    return (header->tag.length << 1 | header->tag.is_wide) ^ site_key(header->allocated) ^ SEAL_KEY;
}

/* Blocks form lists, such as the quarantine, and there is no word to spare for the link. So it is
 * what the seal differs from the checksum by. That also protects it: after damage to the header,
 * the link leads to no block. It is 0 for an allocated block, and at the end of a list. */
HOT addr_t header_next(const struct header *header)
{
    return header->seal ^ header_checksum(header);
}

/* For a header whose link is 0. Any damage that it has stays visible. */
HOT void header_link(struct header *header, addr_t next)
{
    header->seal ^= next;
}

/* Writes a fresh seal, whose link is 0. */
HOT void header_seal(struct header *header)
{
    header->seal = header_checksum(header);
}

/* Whether a payload starts, or once started, at `start`. Only the shadow says so, which a program
 * cannot forge by writing bytes. */
bool has_header(const struct chunks *chunks, addr_t start);

HOT bool header_is_allocated(const struct header *header)
{
    return header->tag.state == CHUNK_ALLOCATED && !header_next(header);
}

/* Marks the granules on both sides of a payload, and that of its header. */
HOT void header_mark(addr_t start, bytes_t size, uint8_t red_zone)
{
    uint8_t *shadow = shadow_of(start);
    shadow[-2] = shadow[(size + GRANULE - 1) / GRANULE] = red_zone;
    shadow[-1] = SHADOW_HEADER;
}

/* The 4 to 11 bytes after a payload are canary. So are its own first 16 bytes, until the program
 * sets them: a pointer that is read from there faults at an address that gives it away. */
HOT void canary_write(addr_t start, bytes_t size)
{
    unsigned *first = pointer_to(start), *trailer = &trailer_of(start, size)->canary;
    if (size > GRANULE)
        first[0] = first[1] = first[2] = first[3] = CANARY;
    if (size)
        trailer[-2] = trailer[-1] = CANARY;
    *trailer = CANARY;
}
