/* Reports about a heap as a whole: what it has leaked, and why it is full. */
#pragma once

#include "hal/cortex_m/core.h"
#include "heap/guarded/leaks.h"
#include "kernel/report/site_groups.h"

/* For the default heap, the globals and the other managers' pages are roots as well. */
struct roots {
    const struct registers *registers; /* or NULL */
    addr_t stack;                      /* the main stack from here up; 0 for none */
    void (*more)(struct leak_scan *scan);
    bool is_midway; /* the program was stopped, and may be in the middle of anything */
};

/* Visits some of a manager's blocks, the same ones each time. */
typedef void block_source(const void *source, block_visitor *visit, void *context);

/* Reports a memory-leak for each site of the blocks, and returns how many blocks there are, those
 * that are suppressed aside. With `lost` false, the report is a note. Never ends the run. */
unsigned report_leaked(struct manager *manager, block_source *blocks, const void *source,
                       bool lost);

/* The same for what a leak scan finds, if `heap` is a guarded one. `all` adds the reachable. */
unsigned report_leaks(struct manager *heap, const struct roots *roots, bool all);

/* The scan of the default heap that the settings ask for, when a run ends or memory runs out. */
unsigned report_leaks_as_set(const struct roots *roots);

/* When a run ends: reports damage to the heaps, or else their leaks. */
void report_heap_at_end(const struct roots *roots, site_t site);

/* The note on a failed allocation. Blocks that have been lost by then are a finding. */
void report_full(struct manager *manager, bytes_t request, site_t site);

/* Lists the `count` sites that hold the most of the blocks. `top` is room for them, zeroed. */
void report_holders(block_source *blocks, const void *source, struct site_group *top,
                    unsigned count);
