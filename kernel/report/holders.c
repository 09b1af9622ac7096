#include "kernel/report/heap_reports.h"
#include "kernel/report/report.h"
#include "kernel/report/site_groups.h"

enum {
    TOP_SITES = 3,
    MOST_PAGES = 64, /* each costs a walk */
};

void report_holders(struct manager *manager)
{
    struct site_group top[TOP_SITES] = {0};
    struct site_page page = {0};
    unsigned pages = 0;
    do {
        manager->ops->walk(manager, site_groups_add, &page);
        for (unsigned i = 0; i < page.count; i++)
            site_groups_rank(top, TOP_SITES, page.groups[i]);
    } while (++pages < MOST_PAGES && site_groups_turn_page(&page));

    for (const struct site_group *group = top; group < top + TOP_SITES && group->blocks; group++) {
        struct block block;
        report("  %u byte%s held in %u block%s\n", group->bytes, plural(group->bytes),
               group->blocks, plural(group->blocks));
        if (manager_locate(manager, group->example, &block))
            report_block_sites(&block, report_site);
    }
}
