/* A guarded block. It is known by `start`, the address of its payload.
 *
 *                  +-----+-----------+------+-------------+--------+-----------+------------+
 *     allocated    | tag | allocated | seal | payload ... | canary |  canary   | callers .. |
 *     quarantined  | tag | allocated | seal | payload ... | canary | freed at  | callers .. |
 *                  +-----+-----------+------+-------------+--------+-----------+------------+
 *                  |<------- header ------->|             | 0 to 7 |<------- trailer ------>|
 *
 * A trailer and the next header make the 16 guarded bytes between two payloads. */
#pragma once

#include "heap/chunks/chunks.h"
#include "heap/shadow/shadow.h"
#include "heap/site.h"

struct header {
    struct tag tag; /* the chunk's: its length is the payload's exact size plus the overhead */
    site_t allocated;
    unsigned seal; /* a checksum of the length, the site, and the link to a next block */
};

struct trailer {
    union {
        unsigned canary;
        site_t freed;
    };
    site_t callers[]; /* of the allocation, then of the free; only if more than one frame is kept */
};

#define CANARY   0xCBCBCBCBU
#define SEAL_KEY 0xA5A5A5A5U /* so that a header of zeros has no valid seal */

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
    return header->tag.length ^ site_key(header->allocated) ^ SEAL_KEY;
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

HOT void header_unlink(struct header *header)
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

/* The 4 to 11 bytes from a payload's end to its trailer's are all canary. */
HOT void canary_write(addr_t start, bytes_t size)
{
    struct trailer *trailer = trailer_of(start, size);
    if (size % GRANULE)
        WORD(address_of(trailer) - 8) = WORD(address_of(trailer) - 4) = CANARY;
    trailer->canary = CANARY;
}
