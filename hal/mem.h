/* The `mem` capability: pages of the one region that managers take their memory from.
 *
 *     start                                                              end
 *       | the default heap grows up ->        <- other managers' pages |
 *
 * Every call is safe in an interrupt handler. */
#pragma once

#include "hal/machine.h"

enum {
    MEM_PAGE = 64
};

/* Starts afresh over `region`, whose ends are multiples of 8. */
void mem_init(struct range region);

/* Someone who holds pages that could be given back. `reclaim` unmaps some, or answers false. */
struct mem_lender {
    bool (*reclaim)(struct mem_lender *self);
    struct mem_lender *next;
    unsigned holds; /* the lender's own count of calls that are using those pages */
};

/* Only mem.c, and the functions here, write this. */
extern struct mem {
    struct range region;
    addr_t bottom_end, top_start;
    addr_t holes;
    struct mem_lender *lenders;
    bool (*lower_bottom)(addr_t end); /* the last resort of mem_map(); may be NULL */
} mem;

static inline struct range mem_region(void)
{
    return mem.region;
}

/* The top of the region, where mem_map() has been at work. */
static inline struct range mem_top(void)
{
    return (struct range){mem.top_start, mem.region.end};
}

/* How much lies between the two ends. */
static inline bytes_t mem_untouched(void)
{
    return mem.top_start - mem.bottom_end;
}

/* Maps the region from its start up to `end`. False if other pages are in the way. */
bool mem_map_bottom(addr_t end);

/* The bottom's owner gives back what lies from `end` up. */
static inline void mem_unmap_bottom(addr_t end)
{
    mem.bottom_end = end;
}

/* `lower` is asked to have the bottom end at `end` or below, and answers whether it has. */
static inline void mem_on_last_resort(bool (*lower)(addr_t end))
{
    mem.lower_bottom = lower;
}

/* Maps `size` bytes, rounded up to pages, near the top. 0 if there is no room. */
addr_t mem_map(bytes_t size);

/* The same for pages that their taker can do without: no lender is asked. */
addr_t mem_map_spare(bytes_t size);

/* Maps the whole of a hole between mapped pages, of at least that size. Empty if there is none. */
struct range mem_map_hole(bytes_t least);

/* Gives back what one call has mapped, or its first pages. Overwrites the first 8 bytes. */
void mem_unmap(addr_t start, bytes_t size);

/* For when a call has been cut short, and no other is under way. */
static inline void mem_release_holds(void)
{
    for (struct mem_lender *lender = mem.lenders; lender; lender = lender->next)
        lender->holds = 0;
}

/* Before a mapping fails, every lender is asked until none has more. Adding one twice is harmless.
 */
void mem_on_shortage(struct mem_lender *lender);
