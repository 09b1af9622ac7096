/* The guarded heap: a pool whose blocks have red zones, and wait in quarantine once freed.
 * docs/heap.md states its rules. Every call is safe in an interrupt handler.
 *
 *                  +-----+-----------+------+--------+-------------+---------+---------+
 *     allocated    | tag | callers.. | site | seal   | payload ... | canary  | canary  |
 *     quarantined  | tag | callers.. | site | link   | payload ... | canary  | freed at|
 *                  +-----+-----------+------+--------+-------------+---------+---------+
 *                  |<--------- lead: 12 bytes ------>|             | 0 to 7  | trailer |
 *
 * A trailer and the next lead make the 16 guarded bytes between two payloads. The tag holds the
 * exact size; the seal shows that tag and site are as they were written. `callers` is there only
 * when more than one frame is kept. */
#pragma once

#include "heap/manager.h"
#include "heap/pool.h"

struct guarded {
    AT_FRONT(struct pool pool)
    struct manager manager;
    bool damage_reported;
    /* The quarantine is a list of payloads. */
    unsigned *last_link; /* where the next one freed is folded in */
    int room;            /* the budget less what the quarantine holds, in granules */
    unsigned oldest;     /* a link */
    addr_t first_payload;
    unsigned quick_granules; /* the inline paths take this many from there, and sizes up to this */
    bytes_t quick_size;
    unsigned granules; /* from there to the limit */
    bytes_t budget, lead;
    void (*find_callers)(site_t site, site_t *callers, unsigned depth);
    OR_AT_BACK(struct pool pool)
};

static inline struct guarded *guarded_of(struct manager *manager)
{
    return (struct guarded *)((char *)manager - offsetof(struct guarded, manager));
}

extern const struct manager_ops guarded_ops;

/* Starts an empty heap in `space`, with a budget of a quarter of it. The space's shadow must say
 * "red zone". `mapped` is as for pool_init(). */
void guarded_init(struct guarded *heap, struct range space, bool mapped);

/* Before the first allocation: also keep `depth` callers of each site, as `find` gives them. */
void guarded_keep_callers(struct guarded *heap, unsigned depth,
                          void (*find)(site_t site, site_t *callers, unsigned depth));

/* Opens the inline paths of guarded_block.h as far as the settings allow, or closes them. */
void guarded_allow_quick(struct guarded *heap, bool allowed);

/* The manager's `alloc`, but aligns the byte `offset` into the payload, a multiple of 8. */
addr_t guarded_alloc(struct guarded *heap, bytes_t size, bytes_t align, bytes_t offset,
                     site_t site);

/* Describes the block in use or in quarantine whose payload starts at `start`, if there is one. */
bool guarded_describe(const struct guarded *heap, addr_t start, struct block *block);

/* The manager's `walk` and `check`. */
void guarded_walk(struct manager *self, block_visitor *visit, void *context);
bool guarded_check(struct manager *self, site_t site);
