/* Where counted and old objects are kept: in guarded heaps of their manager's own, added as they
 * are needed. So an object that has gone is in quarantine, and explained like any freed block.
 * An empty heap goes back to `mem` only when that runs short. */
#pragma once

#include "hal/mem.h"
#include "heap/guarded/guarded.h"
#include "heap/objects/typed.h"
#include "heap/span.h"

struct segment {
    struct guarded heap;
    struct segment *next;
    unsigned objects;
};

/* A store that grows keeps each in its own pages: | span | segment | the heap's space ... | */
enum {
    SEGMENT_OVERHEAD = (sizeof(struct span) + sizeof(struct segment) + 7) / 8 * 8,
    SMALLEST_SEGMENT = 512,
};

/* The first member of its manager's state. */
struct store {
    struct manager manager;
    enum shadow_code code;    /* of its objects' headers */
    bool grows;               /* by pages from `mem` */
    bool has_run_short;       /* `mem` has asked for pages back since this was last cleared */
    struct segment *segments; /* the one last allocated from comes first */
    bytes_t capacity, used;
    struct mem_lender lender;
    void (*on_free)(addr_t object); /* may be NULL */
};

/* NULL for a manager whose objects have no types. */
static inline struct store *as_store(struct manager *manager)
{
    bool has_store = manager->kind == MANAGER_REFCOUNT || manager->kind == MANAGER_GC;
    return has_store ? CONTAINER_OF(manager, struct store, manager) : NULL;
}

/* `space` must be poisoned, and lie in a span of the store's manager. */
void store_add_segment(struct store *store, struct segment *segment, struct range space);

/* Makes a segment of pages from `mem`. It comes first. */
void store_add_pages(struct store *store, struct range pages);

/* Gives one segment without objects back to `mem`. False if there is none. */
bool store_unmap_empty(struct store *store);

/* From the one to the other, no segment is taken away, as by an interrupt. */
static inline void store_enter(struct store *store)
{
    store->lender.holds++;
    irq_fence();
}

static inline void store_leave(struct store *store)
{
    irq_fence();
    store->lender.holds--;
}

/* An object of `size` zero bytes, with a header that says `type`. 0 if there is no room. */
addr_t store_alloc(struct store *store, const struct type *type, bytes_t size, bytes_t align,
                   site_t site);

/* `object` must be live. */
void store_free(struct store *store, addr_t object, site_t site);

bool store_holds(struct store *store, addr_t address);

/* Whether an object started at `start`, and has gone. */
bool store_has_freed(struct store *store, addr_t start);

/* Raises the finding for a free() of `start` that the manager does not allow. */
void store_refuse_free(struct store *store, addr_t start, site_t site);

/* These serve as manager operations. A visitor may free the object that it is given. */
bool store_size_of(struct manager *self, addr_t object, bytes_t *size);
void store_walk(struct manager *self, block_visitor *visit, void *context);
struct bounds store_bounds(struct manager *self);
bool store_check(struct manager *self, site_t site);
