/* The timeline: each change of each block, sent to the `cordon` command for its page.
 * docs/protocol.md has the rows. */
#pragma once

#include "heap/watcher.h"

/* Starts, or starts again, with the blocks that the default heap has now. */
void timeline_start(void);

/* Sends what points to what. After a leak, only if the scan has not been answered yet. */
void timeline_send_pointers(bool is_for_leak);

/* For one who keeps a timeline by hand. `space` names a manager; NULL is the one with the bump. */
void timeline_send_extent(struct range carved);
void timeline_send_change(enum change change, const struct block *block, const char *space,
                          const site_t *sites, unsigned count);
