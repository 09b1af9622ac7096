/* The leak scan: which blocks of a guarded heap, and of its annexes, does nothing point to?
 *
 * It is conservative. Any aligned word that holds an address in a block, or just past it, keeps
 * that block. The scan needs no memory of its own, and lets interrupts in unless its caller has
 * masked them. Then a pointer may move past it, and a block that is in use may look lost. */
#pragma once

#include "heap/guarded/guarded.h"

/* A scan's progress in one heap. */
struct leak_marks {
    struct guarded *heap;
    addr_t stack[12]; /* reached blocks whose pointers are still to be followed */
    unsigned count;
    addr_t first_pending; /* those that had no room there are marked, from this one up */
};

/* The next stretch of memory that ends after `address` and holds no roots; or an empty one. */
typedef struct range leak_holes(addr_t address);

struct leak_scan {
    struct leak_marks marks;
    struct annex *annexes;
    leak_holes *holes; /* or NULL */
    irq_state state;
    uint8_t number;
};

/* For `roots` to call: the words of `range` are roots. Poisoned RAM is passed over, and so are the
 * blocks that the scan is about. */
void leaks_scan_range(struct leak_scan *scan, struct range range);
void leaks_reach(struct leak_scan *scan, addr_t pointer);

/* The same for a register of code that may have been stopped anywhere. malloc() itself, or an
 * optimised loop, may hold only an address in the block's header. */
void leaks_reach_register(struct leak_scan *scan, addr_t value);

typedef void leak_roots(struct leak_scan *scan, const void *context);

/* Visits the allocated blocks that the roots do not reach, or with `reached` those that they do.
 * `visit` must not use the heap. False if another scan has interrupted this one, and spoilt it. */
bool leaks_visit(struct guarded *heap, leak_roots *roots, const void *roots_context, bool reached,
                 block_visitor *visit, void *context);

/* ---- For annexes. One that is a guarded heap is scanned with the rest, as the heap itself is. */

/* Lets interrupts in. False once the scan is spoilt; it must then change no mark. */
bool leaks_breathe(struct leak_scan *scan);

void leaks_begin(struct leak_scan *scan, struct leak_marks *marks);
void leaks_reach_in(struct leak_scan *scan, struct leak_marks *marks, addr_t pointer);
bool leaks_follow(struct leak_scan *scan, struct leak_marks *marks);
void leaks_finish(struct leak_scan *scan, struct guarded *heap, bool reached, block_visitor *visit,
                  void *context);
