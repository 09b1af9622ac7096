/* Groups blocks by the place that allocated them, in a fixed amount of memory.
 *
 * One pass over the blocks gathers a page of groups. A further pass gathers the next page. */
#pragma once

#include "heap/block.h"

enum {
    SITES_PER_PAGE = 8
};

struct site_group {
    unsigned key;
    unsigned blocks;
    bytes_t bytes;
    addr_t example; /* the payload of one of the blocks */
};

struct site_page {
    unsigned first_key; /* groups below this were on earlier pages */
    unsigned count;
    struct site_group groups[SITES_PER_PAGE];
    struct site_group rest; /* all that is left for later pages */
};

/* A block_visitor that adds an allocated block to a struct site_page, which starts as zeros. */
void site_groups_add(const struct block *block, void *page);

/* Enters `group` in a list of `count` groups that has the most bytes first; the last drops out. */
void site_groups_rank(struct site_group *ranking, unsigned count, struct site_group group);

/* Puts a finished page in that order. */
void site_groups_sort(struct site_page *page);

/* Prepares the next page. False if there is none. */
bool site_groups_turn_page(struct site_page *page);
