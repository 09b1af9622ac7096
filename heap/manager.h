/* The interface of a memory manager, and the way from an address to the one that owns it. */
#pragma once

#include "heap/block.h"

enum {
    MIN_ALIGN = 8
};

enum manager_kind {
    MANAGER_GUARDED,
    MANAGER_FAST,
    MANAGER_TEXTBOOK,
    MANAGER_ARENA,
    MANAGER_REFCOUNT,
    MANAGER_GC,
    MANAGER_POOL,
    MANAGER_RTOS,
};

/* The first member of each manager's state. `kind` says which state that is: functions such as
 * as_guarded() give it, or NULL for a manager of another kind. */
struct manager {
    const struct manager_ops *ops;
    enum manager_kind kind;
};

/* How far a manager has carved its memory, and how far it may. */
struct bounds {
    addr_t base, bump, end;
    bytes_t limit;
    bytes_t budget; /* of the quarantine */
};

struct type;
struct leak_scan;

struct manager_ops {
    const char *name;
    bool guards;

    /* A payload of `size` bytes at a multiple of `align`, a power of two; 0 if there is no room. */
    addr_t (*alloc)(struct manager *self, bytes_t size, bytes_t align, site_t site);

    /* Changes a live block's size in place, or answers no. May be NULL: always no. */
    bool (*resize)(struct manager *self, addr_t start, bytes_t size);

    /* A manager with guards raises a finding, and changes nothing, unless `start` is live. */
    void (*free)(struct manager *self, addr_t start, site_t site);

    /* Whether a live block starts here, and if so how many of its bytes may be used. */
    bool (*size_of)(struct manager *self, addr_t start, bytes_t *size);

    /* Whether `free` would refuse a live block, for damage to its guards. May be NULL: never. */
    bool (*is_damaged)(struct manager *self, addr_t start);

    /* Visits every block, a span at a time and in address order. Reusable neighbours come as
     * one. It ends, however damaged the heap is. */
    void (*walk)(struct manager *self, block_visitor *visit, void *context);

    struct bounds (*bounds)(struct manager *self);

    /* Verifies the bookkeeping. Raises a finding and answers false at the first fault. */
    bool (*check)(struct manager *self, site_t site);

    /* The bytes asked for by live blocks, if that is known without a walk. May be NULL. */
    bytes_t (*used)(struct manager *self);

    /* Takes back the latest allocation, where `free` would not. May be NULL. */
    void (*discard)(struct manager *self, addr_t start, site_t site);

    /* Managers that follow pointers: a filled-in block is from now on of this type. */
    void (*adopt)(struct manager *self, addr_t start, const struct type *type);

    /* Collectors only: reclaims what no root reaches. False if it was refused. */
    bool (*collect)(struct manager *self, site_t site);
};

/* Owns every address of the region that is in no span. */
extern struct manager *default_manager;

/* The manager whose span holds `address`, or NULL. This is NULL until the first span is made, so
 * an image that makes none neither asks nor links that code. */
extern struct manager *(*span_lookup)(addr_t address);

/* A manager of memory that the program has set apart: its own pools, or its RTOS's heap. free()
 * knows nothing of these, but findings and the leak scan do. */
extern struct annex {
    struct manager *manager;
    bool (*holds)(addr_t address);
    /* For the leak scan, with interrupts masked. `reach` is given each pointer. `follow` follows
     * those in the blocks newly reached, and says whether there were any. `finish` visits the
     * blocks that were, or were not, reached. */
    void (*begin)(struct leak_scan *scan);
    void (*reach)(struct leak_scan *scan, addr_t pointer);
    bool (*follow)(struct leak_scan *scan);
    void (*finish)(struct leak_scan *scan, bool reached, block_visitor *visit, void *context);
    struct annex *next;
} * annexes;

/* The one that holds `address`, or NULL. */
struct annex *annex_of(addr_t address);

/* The manager that answers for `address`. */
static inline struct manager *manager_of(addr_t address)
{
    struct manager *owner = span_lookup ? span_lookup(address) : NULL;
    return owner ? owner : default_manager;
}

/* realloc, over any manager: `start` is not 0, and `size` is not 0. Returns 0, with the old
 * block intact, if there is no room or if `start` is not live; only the first sets `*full`. */
addr_t manager_realloc(struct manager *self, addr_t start, bytes_t size, site_t site, bool *full);

/* The block that holds `address`, or the nearer one when it lies between two payloads. */
bool manager_locate(struct manager *self, addr_t address, struct block *found);

struct totals {
    unsigned blocks[BLOCK_STATES];
    bytes_t bytes[BLOCK_STATES]; /* whole extents */
    bytes_t payload;             /* of allocated blocks */
    bytes_t largest_hole;        /* a reusable block, or the untouched space with the one below */
    bytes_t untouched;
    struct bounds bounds;
};

void manager_totals(struct manager *self, struct totals *totals);
