/* For pool.c alone: how free chunks enter and leave their bins, and merge with their neighbours.
 * Everything here expects interrupts to be masked. */
#pragma once

#include <string.h>

#include "hal/layout.h"
#include "heap/pool.h"

/* LINK is the address of the word that points to a free chunk, so it leaves its list at once. */
#define NEXT(chunk) WORD((chunk) + 4)
#define LINK(chunk) WORD((chunk) + 8)

enum {
    SMALLEST_LISTED = 16 /* a free chunk of 8 bytes is in no bin, and waits for a neighbour */
};

/* Small sizes have a bin each. Up to 2 KiB or so, large ones have one for every 128 bytes, and from
 * there one for each power of two. */
HOT unsigned large_bin(bytes_t size)
{
    unsigned bin = (size - POOL_SMALL) / 128;
    return likely(bin < 14) ? bin : 34 - (unsigned)__builtin_clz(size);
}

HOT void push(addr_t *list, addr_t chunk)
{
    addr_t next = *list;
    NEXT(chunk) = next;
    LINK(chunk) = address_of(list);
    *list = chunk;
    if (next)
        LINK(next) = chunk + 4;
}

/* Makes a chunk with no unused neighbour free. The next chunk's tag is left to the caller. */
HOT void list(struct pool *pool, addr_t chunk, bytes_t size)
{
    WORD(chunk) = size << TAG_SHIFT | TAG_FREE;
    WORD(chunk + size - 4) = size;
    if (size >= POOL_SMALL) {
        pool->large_map |= 1U << large_bin(size);
        push(&pool->bins[POOL_EXACT_CLASSES + large_bin(size)], chunk);
    } else if (size >= SMALLEST_LISTED) {
        pool->small_map |= 1U << size / 8;
        push(&pool->bins[size / 8], chunk);
    }
}

HOT void list_and_tell(struct pool *pool, addr_t chunk, bytes_t size)
{
    WORD(chunk + size) |= TAG_PREVIOUS_FREE;
    list(pool, chunk, size);
}

HOT bool is_word_of_ram(addr_t address)
{
    return turn_right(address - layout_ram().start, 2) < layout_ram_words();
}

COLD static bool give_up_bins(struct pool *pool)
{
    pool->damaged = true;
    pool->small_map = pool->large_map = 0;
    memset(pool->bins, 0, sizeof pool->bins);
    return false;
}

HOT bool has_footer(struct pool *pool, addr_t chunk, bytes_t size)
{
    return likely(is_word_of_ram(chunk + size) && WORD(chunk + size - 4) == size) ||
           give_up_bins(pool);
}

/* Takes a free chunk out of its bin. Overwritten bookkeeping must not send writes astray. */
HOT bool unlist(struct pool *pool, addr_t chunk, bytes_t size, bool wary)
{
    if (size < SMALLEST_LISTED)
        return true;
    addr_t next = NEXT(chunk), link = LINK(chunk);
    if (wary && unlikely(!is_word_of_ram(link) || WORD(link) != chunk))
        return give_up_bins(pool);
    if (next) {
        if (wary && unlikely(!is_word_of_ram(next + 8) || LINK(next) != chunk + 4))
            return give_up_bins(pool);
        LINK(next) = link;
    }
    WORD(link) = next;
    return true;
}

HOT void retire_spare(struct pool *pool)
{
    if (pool->spare_size)
        list_and_tell(pool, pool->spare, pool->spare_size);
}

/* Merges a chunk with its neighbours. The result becomes the spare if it touches that, or if
 * `to_spare` says so; a run of neighbours thus grows without passing through the bins. */
HOT void merge(struct pool *pool, addr_t chunk, bytes_t size, bool to_spare, bool wary)
{
    addr_t end = chunk + size;
    unsigned tag = WORD(chunk);
    if (wary) {
        pool->open_end = 0;
        WORD(chunk) = 0; /* a tag that merging leaves behind must not look used */
    }
    if (tag & TAG_PREVIOUS_FREE) {
        bytes_t before = WORD(chunk - 4);
        chunk -= before;
        if (wary && unlikely(!is_word_of_ram(chunk) || tag_length(WORD(chunk)) != before)) {
            (void)give_up_bins(pool);
            return;
        }
        if (!unlist(pool, chunk, before, wary))
            return;
    }
    addr_t spare = pool->spare;
    bytes_t spare_size = pool->spare_size;
    if (end == spare && spare_size) { /* the spare has no tag, and no free neighbour */
        pool->spare = chunk;
        pool->spare_size = spare_size + (end - chunk);
        return;
    }
    tag = WORD(end);
    if (!(~tag & TAG_FREE)) {
        if ((wary && !has_footer(pool, end, tag_length(tag))) ||
            !unlist(pool, end, tag_length(tag), wary))
            return;
        end += tag_length(tag);
        tag = WORD(end);
    }
    if (chunk == spare + spare_size) {
        chunk = spare;
    } else if (to_spare) {
        retire_spare(pool);
    } else {
        WORD(end) = tag | TAG_PREVIOUS_FREE;
        list(pool, chunk, end - chunk);
        return;
    }
    WORD(end) = tag & ~(unsigned)TAG_PREVIOUS_FREE;
    pool->spare = chunk;
    pool->spare_size = end - chunk;
}
