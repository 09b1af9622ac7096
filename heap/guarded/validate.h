/* What `free` and `realloc` verify before they trust a pointer. */
#pragma once

#include "heap/guarded/guarded.h"
#include "heap/guarded/header.h"

static inline bytes_t payload_size(const struct guarded *heap, addr_t start)
{
    struct tag tag = header_of(start)->tag;
    return tag.length - heap->overhead - tag.is_wide * WIDE_BYTES;
}

/* Whether a block in use, with a sound header, has its payload at `start`. */
bool is_allocated(const struct guarded *heap, addr_t start);

/* For such a block: whether its canary is whole, and that of the block before it. */
bool guards_are_intact(const struct guarded *heap, addr_t start);

/* Whether a block in quarantine, with a sound header, has its payload at `start`. */
bool is_quarantined(const struct guarded *heap, addr_t start);
