#include "kernel/report/heap_reports.h"
#include "kernel/report/report.h"

enum {
    MOST_PAGES = 64, /* each costs a walk */
};

static void report_if_example(const struct block *block, void *group)
{
    if (block->state != BLOCK_ALLOCATED || block->start != ((struct site_group *)group)->example)
        return;
    struct block whole = *block;
    site_t callers[2 * MOST_CALLERS];
    backtrace_add_callers(&whole, callers);
    report_block_sites(&whole, report_site);
}

void report_holders(block_source *blocks, const void *source, struct site_group *top,
                    unsigned count)
{
    struct site_page page = {0};
    unsigned pages = 0;
    do {
        blocks(source, site_groups_add, &page);
        for (unsigned i = 0; i < page.count; i++)
            site_groups_rank(top, count, page.groups[i]);
    } while (++pages < MOST_PAGES && site_groups_turn_page(&page));

    for (struct site_group *group = top; group < top + count && group->blocks; group++) {
        report("  %u byte%s held in %u block%s\n", group->bytes, plural(group->bytes),
               group->blocks, plural(group->blocks));
        blocks(source, report_if_example, group);
    }
}
