/* How any manager describes one stretch of its memory. */
#pragma once

#include "heap/site.h"

enum block_state {
    BLOCK_ALLOCATED,
    BLOCK_QUARANTINED,
    BLOCK_REUSABLE,
    BLOCK_DAMAGED, /* in use, but its header cannot be trusted */
    BLOCK_STATES,
};

struct block {
    enum block_state state;
    struct range extent; /* with header and padding */
    addr_t start;        /* of the payload */
    bytes_t size;        /* as requested, where the manager remembers that */
    site_t allocated, freed;
    /* The callers of `allocated`, then those of `freed`: `depth` of each, padded with zeros. */
    const site_t *callers;
    unsigned depth;
};

typedef void block_visitor(const struct block *block, void *context);

/* For walkers: visits the stretch from `start` to `end` as a reusable block, unless it is empty. */
static inline void block_visit_reusable(addr_t start, addr_t end, block_visitor *visit,
                                        void *context)
{
    if (start < end)
        visit(&(struct block){BLOCK_REUSABLE, {start, end}, start, .size = end - start}, context);
}
