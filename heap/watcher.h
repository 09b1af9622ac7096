/* Whoever follows every block through its life. Evictions, collections and pools never pass through
 * malloc, so the managers tell of their own changes. */
#pragma once

#include "heap/block.h"

enum change {
    CHANGE_ALLOCATED,
    CHANGE_QUARANTINED,
    CHANGE_REUSABLE,
    CHANGE_LOST,    /* says a leak scan */
    CHANGE_CLEARED, /* a new heap starts here, so all blocks in this stretch are gone */
};

/* NULL unless a timeline is being made. It may be told with interrupts masked, or in a handler. */
extern struct watcher {
    /* Only an allocation and a clearing need the block's size. */
    void (*tell)(enum change change, const struct block *block, site_t site);
} * watcher;

/* For a block whose extent is its payload, in whole granules, and so many bytes of `header`. */
void watcher_tell(enum change change, addr_t start, bytes_t size, bytes_t header, site_t site);

static inline void watch_allocated(addr_t start, bytes_t size, bytes_t header, site_t site)
{
    if (unlikely(watcher))
        watcher_tell(CHANGE_ALLOCATED, start, size, header, site);
}

static inline void watch_change(enum change change, addr_t start, site_t site)
{
    if (unlikely(watcher))
        watcher_tell(change, start, 0, 0, site);
}
