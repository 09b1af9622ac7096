#include "kernel/report/site_groups.h"

#include "kernel/report/backtrace.h"

static unsigned key_of(const struct block *block)
{
    site_t room[2 * MOST_CALLERS];
    struct block whole = *block;
    backtrace_add_callers(&whole, room);
    unsigned key = site_key(whole.allocated);
    for (unsigned i = 0; i < whole.depth && site_kind(whole.callers[i]) != SITE_NONE; i++)
        key = key * 0x9E3779B1U + site_key(whole.callers[i]);
    return key;
}

static void add(struct site_group *to, struct site_group group)
{
    to->blocks += group.blocks;
    to->bytes += group.bytes;
}

/* The page holds the lowest keys, in order. */
void site_groups_add(const struct block *block, void *context)
{
    struct site_page *page = context;
    struct site_group group = {key_of(block), 1, block->size, block->start};
    if (block->state != BLOCK_ALLOCATED || group.key < page->first_key)
        return;
    for (struct site_group *at = page->groups; at < page->groups + page->count; at++) {
        if (at->key == group.key) {
            add(at, group);
            return;
        }
        if (at->key > group.key) {
            struct site_group displaced = *at;
            *at = group;
            group = displaced;
        }
    }
    if (page->count < SITES_PER_PAGE)
        page->groups[page->count++] = group;
    else
        add(&page->rest, group);
}

void site_groups_rank(struct site_group *ranking, unsigned count, struct site_group group)
{
    for (struct site_group *at = ranking; at < ranking + count; at++) {
        if (!at->blocks || at->bytes < group.bytes) {
            struct site_group displaced = *at;
            *at = group;
            group = displaced;
        }
    }
}

void site_groups_sort(struct site_page *page)
{
    for (unsigned i = 0; i < page->count; i++) {
        struct site_group group = page->groups[i];
        page->groups[i].blocks = 0;
        site_groups_rank(page->groups, i + 1, group);
    }
}

bool site_groups_turn_page(struct site_page *page)
{
    if (!page->rest.blocks)
        return false;
    unsigned last_key = 0;
    for (unsigned i = 0; i < page->count; i++)
        last_key = MAX(last_key, page->groups[i].key);
    *page = (struct site_page){.first_key = last_key + 1};
    return true;
}
