/* The `arena` manager: bump allocation, released all at once. `free` of one object does nothing.
 *
 *     | span | arena | header | object | header | object | ... |   -> more spans, from `mem`
 *
 * Objects have exact bounds and 16 guarded bytes between them. A released arena keeps its pages
 * for a while, so that a stale pointer is reported with the line of the release. */
#pragma once

#include "heap/span.h"

struct arena {
    struct manager manager;
    struct span *first, *current;
    addr_t bump;
    bytes_t used, limit; /* count the bytes asked for */
    bytes_t mapped;      /* 0 over a caller's buffer */
    site_t released_at;
    bool released;
    struct arena *next_retired;
};

static inline struct arena *as_arena(struct manager *manager)
{
    return manager->kind == MANAGER_ARENA ? CONTAINER_OF(manager, struct arena, manager) : NULL;
}

/* An arena over pages from `mem`. A `limit` of 0 is none. NULL if there is no room. */
struct arena *arena_create(bytes_t limit);

/* An arena that lives, with its state, in `buffer`. NULL if that is too small, or not in RAM. */
struct arena *arena_over(struct range buffer);

/* Both end every object. After a reset the arena goes on, and reuses its memory.
 * A caller's buffer stays poisoned after a release. */
void arena_reset(struct arena *arena, site_t site);
void arena_release(struct arena *arena, site_t site);

/* For when `mem` has started afresh. */
void arena_forget_retired(void);
