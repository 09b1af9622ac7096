/* A hash table, by a block's start, of who owns it. Callers mask interrupts, as handlers may free.
 */
#pragma once

#include "kernel/scheduler/scheduler.h"

struct deed {
    addr_t start;              /* 0 in an empty slot */
    bytes_t size;              /* as it counts against a limit */
    struct cordon_task *owner; /* NULL while it is in a channel */
    site_t sent;               /* where it was last, if ever */
};

extern struct deeds {
    struct deed *slots;
    unsigned count, capacity;
} deeds;

/* NULL if there is none. */
struct deed *deeds_find(addr_t start);

/* Makes sure that one more can be added. False if there is no room. */
bool deeds_reserve(void);

/* Both keep the owner's total. Removing one may move a later one into its slot. */
void deeds_add(struct deed deed);
void deeds_remove(struct deed *deed);

/* Gives the table's pages back. */
void deeds_drop_all(void);
