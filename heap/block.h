/* How any manager describes one stretch of its memory. */
#pragma once

#include "hal/machine.h"

/* Who made a call: a return address, which is odd in Thumb code; or twice the number of a
 * monitor command; or SITE_NONE. */
typedef addr_t site_t;

enum {
    SITE_NONE = 0
};

#define CALLER ((site_t)(uintptr_t)__builtin_return_address(0))

/* For a slow path that its caller calls last, and in which CALLER means that caller's caller. A
 * tail call spares the fast path a frame. Thumb-1 has none, so there the function is inlined. */
#if __ARM_ARCH_ISA_THUMB == 2
#define TAIL_CALLED static __attribute__((noinline))
#else
#define TAIL_CALLED static inline __attribute__((always_inline))
#endif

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
