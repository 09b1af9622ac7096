/* A hash table of who owns what. Each call is safe in an interrupt handler, as one may free. */
#pragma once

#include "heap/manager.h"
#include "kernel/scheduler/scheduler.h"

enum deed_kind {
    DEED_BLOCK, /* of the default heap */
    DEED_COUNTED,
    DEED_ARENA,     /* a whole one, in pages of its own */
    DEED_LOAN,      /* an object that lives as long as its arena, and counts there */
    DEED_COLLECTED, /* never entered, as it moves */
    DEED_SPENT,     /* of a block that its receiver has freed: kept while the table has room */
};

struct deed {
    addr_t key;        /* a block's start, or an arena's manager; 0 in an empty slot */
    bytes_t size : 29; /* as it counts against a limit */
    unsigned kind : 3;
    struct cordon_task *owner; /* NULL while it is in a channel, or spent */
    site_t sent;               /* where it was last, if ever */
};

extern struct deeds {
    struct deed *slots;
    unsigned count, capacity;
    bool has_run_out; /* of room, and that has been said */
} deeds;

/* That of a block in this manager. */
enum deed_kind deeds_kind_in(const struct manager *manager);

/* In both, `start` is a block's, or the pointer that a program has for a whole arena. */
addr_t deeds_key(struct manager *manager, addr_t start);
struct deed deeds_draw_up(struct manager *manager, addr_t start, bytes_t size);

/* Both give all zeros if there is none. Taking one out may move a later one into its slot. */
struct deed deeds_look_up(addr_t key);
struct deed deeds_take(addr_t key);

/* Makes sure that one more can be entered. False if there is no room. */
bool deeds_reserve(void);

/* Its key must be new. False if there is no room. */
bool deeds_enter(struct deed deed);

/* Has an arena's deed, if it has one, say what the arena holds now. */
void deeds_follow_arena(struct manager *manager);

/* These give back the table's pages: those that it can spare, or all. */
void deeds_shrink(void);
void deeds_drop_all(void);
