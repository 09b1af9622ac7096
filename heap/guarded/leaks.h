/* The leak scan: which blocks of a guarded heap does nothing point to?
 *
 * It is conservative. Any aligned word that holds an address in a block, or just past it, keeps
 * that block. The scan needs no memory of its own, and masks interrupts until it ends. */
#pragma once

#include "heap/guarded/guarded.h"

struct leak_scan {
    struct guarded *heap;
    addr_t pending; /* reached blocks that are still to be scanned, linked through their headers */
    struct annex *annexes;
};

/* For `roots` to call: the words of `range` are roots. Poisoned RAM is passed over, and so are the
 * blocks that the scan is about. */
void leaks_scan_range(struct leak_scan *scan, struct range range);
void leaks_reach(struct leak_scan *scan, addr_t pointer);

/* The same for a register of code that may have been stopped anywhere. malloc() itself, or an
 * optimised loop, may hold only an address in the block's header. */
void leaks_reach_register(struct leak_scan *scan, addr_t value);

/* An annex that is a guarded heap is scanned with these, as the heap itself is. */
void leaks_reach_in(struct leak_scan *own, addr_t pointer);
bool leaks_follow(struct leak_scan *own, struct leak_scan *scan);
void leaks_finish(struct guarded *heap, bool reached, block_visitor *visit, void *context);

typedef void leak_roots(struct leak_scan *scan, const void *context);

/* Visits the allocated blocks that the roots do not reach, or with `reached` those that they do.
 * `visit` must not use the heap. */
void leaks_visit(struct guarded *heap, leak_roots *roots, const void *roots_context, bool reached,
                 block_visitor *visit, void *context);
