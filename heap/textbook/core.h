/* What the textbook policies build on. */
#pragma once

#include "heap/textbook/textbook.h"

#define HEADER(block) WORD((block)-ONE_TAG)
#define FOOTER(block) WORD((block) + size_of_block(block) - BOTH_TAGS)

static inline bytes_t size_of_block(addr_t block)
{
    return HEADER(block) & ~(unsigned)ALLOCATED;
}

static inline bool is_allocated(addr_t block)
{
    return HEADER(block) & ALLOCATED;
}

static inline addr_t block_after(addr_t block)
{
    return block + size_of_block(block);
}

static inline addr_t first_block(const struct textbook *heap)
{
    return heap->base + 2 * BOTH_TAGS;
}

static inline bool is_in_heap(const struct textbook *heap, addr_t block)
{
    return block % MIN_ALIGN == 0 && block >= first_block(heap) && block < heap->brk;
}

/* Whether a header could be one, so that it is safe to follow. */
static inline bool has_sound_size(const struct textbook *heap, addr_t block)
{
    bytes_t size = size_of_block(block);
    return size % MIN_ALIGN == 0 && size >= SMALLEST_BLOCK && size <= heap->brk - block;
}

/* Searches the blocks that `next` leads through, from `from` up to `stop`, for a free one of at
 * least `size` bytes: the smallest under best fit, and otherwise the first. */
HOT addr_t search(const struct textbook *heap, addr_t from, addr_t stop, addr_t (*next)(addr_t),
                  bytes_t size)
{
    addr_t best = 0;
    for (addr_t block = from; block != stop; block = next(block)) {
        if (is_allocated(block) || size_of_block(block) < size)
            continue;
        if (heap->settings.fit != BEST_FIT || size_of_block(block) == size)
            return block;
        if (!best || size_of_block(block) < size_of_block(best))
            best = block;
    }
    return best;
}

/* Lays out the prologue and epilogue, with first fit and the default chunk and split. */
void textbook_init(struct textbook *heap, const struct manager_ops *ops,
                   const struct policy *policy, struct range space, bool mapped);

addr_t textbook_alloc(struct manager *self, bytes_t size, bytes_t align, site_t site);
bool textbook_resize(struct manager *self, addr_t block, bytes_t size);
void textbook_free(struct manager *self, addr_t block, site_t site);
bool textbook_size_of(struct manager *self, addr_t block, bytes_t *size);
struct bounds textbook_bounds(struct manager *self);
struct block textbook_describe(addr_t block);
void textbook_walk(struct manager *self, block_visitor *visit, void *context);
bool textbook_check(struct manager *self, site_t site);

#define TEXTBOOK_OPS(manager_name)                                                                 \
    .name = (manager_name), .alloc = textbook_alloc, .resize = textbook_resize,                    \
    .free = textbook_free, .size_of = textbook_size_of, .walk = textbook_walk,                     \
    .bounds = textbook_bounds, .check = textbook_check
