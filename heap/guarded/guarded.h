/* The guarded heap: blocks have red zones, and wait in a quarantine once they are freed.
 * docs/heap.md states its rules. Every call is safe in an interrupt handler. */
#pragma once

#include "heap/chunks/chunks.h"
#include "heap/guarded/quarantine.h"
#include "heap/manager.h"

struct guarded {
    struct manager manager;
    bool has_reported_damage;
    bool fills_freed;    /* so that a write after free is noticed without a hook */
    bool is_detailed;    /* it fills, keeps callers or is watched: one test for all three */
    bool has_marks;      /* of a leak scan */
    uint8_t new_mark;    /* the shadow's code before a new block: a leak scan takes it as reached */
    uint8_t scan_number; /* of the latest leak scan */
    struct quarantine quarantine;
    bytes_t limit;    /* the most bytes that it may span */
    bytes_t overhead; /* what a block has beside its payload */
    addr_t wide_end;  /* while the bump pointer is below this, new blocks are wide */
    addr_t wide_top;  /* the end of the highest that has been */
    unsigned depth;   /* how many callers of each site it keeps */
    caller_finder *find_callers;
    bytes_t aligned_byte; /* of a payload: not 0 if its owner puts a header of its own there */
    struct chunks chunks;
};

static inline struct guarded *as_guarded(struct manager *manager)
{
    return manager->kind == MANAGER_GUARDED ? CONTAINER_OF(manager, struct guarded, manager) : NULL;
}

/* Starts an empty heap in `space`, with a budget of a quarter of it. The space's shadow must say
 * "red zone". `mapped` is as for chunks_init(). */
void guarded_init(struct guarded *heap, struct range space, bool mapped);

/* Before the first allocation: also keep `depth` callers of each site, as `find` gives them. */
void guarded_keep_callers(struct guarded *heap, unsigned depth, caller_finder *find);

/* Before the first allocation: blocks are wide until a quarter of the limit has been carved. Their
 * extra bytes do not count against the limit, so the space must have that quarter to spare. */
void guarded_widen(struct guarded *heap);

/* The manager's `alloc` and `free`. */
addr_t guarded_alloc(struct guarded *heap, bytes_t size, bytes_t align, site_t site);
void guarded_free(struct guarded *heap, addr_t start, site_t site);

/* Sets the quarantine's budget, up to the heap's limit, and evicts down to it. */
void guarded_set_budget(struct guarded *heap, bytes_t budget, site_t site);

/* Describes the block in use or in quarantine whose payload starts at `start`, if there is one. */
bool guarded_describe(const struct guarded *heap, addr_t start, struct block *block);

/* For a heap that fills freed blocks: raises a finding, and answers false, if this one in
 * quarantine has been written to. */
bool guarded_check_fill(struct guarded *heap, addr_t start, site_t site);

/* The manager's `walk` and `check`. */
void guarded_walk(struct guarded *heap, block_visitor *visit, void *context);
bool guarded_check(struct guarded *heap, site_t site);
