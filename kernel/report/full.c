#include "hal/layout.h"
#include "heap/sites.h"
#include "kernel/report/heap_reports.h"
#include "kernel/report/report.h"

enum {
    TOP_SITES = 3,
    MOST_PAGES = 64, /* each costs a walk */
};

void report_full(struct manager *manager, bytes_t request, site_t site)
{
    struct totals totals;
    manager_totals(manager, &totals);
    bytes_t spare = totals.bytes[BLOCK_REUSABLE] + totals.bytes[BLOCK_QUARANTINED];
    report_begin();
    report("note: out of memory: a request for %u bytes gets NULL\n"
           "  %u of %u bytes are free, and the largest hole is %u\n",
           request, spare + totals.untouched, totals.bounds.limit, totals.largest_hole);
    struct backtrace backtrace = {1, {site}};
    if (!COMPACT && range_holds(layout_runtime(), site))
        backtrace_of_call(&backtrace, site);
    report_site("request", 0, backtrace.count ? backtrace.frames[0] : site);

    struct site_group top[TOP_SITES] = {0};
    struct site_page page = {0};
    unsigned pages = 0;
    do {
        manager->ops->walk(manager, sites_add, &page);
        for (unsigned i = 0; i < page.count; i++)
            sites_rank(top, TOP_SITES, page.groups[i]);
    } while (++pages < MOST_PAGES && sites_turn_page(&page));

    for (const struct site_group *group = top; group < top + TOP_SITES && group->blocks; group++) {
        struct block block;
        report("  %u byte%s held in %u block%s\n", group->bytes, plural(group->bytes),
               group->blocks, plural(group->blocks));
        if (manager_locate(manager, group->example, &block))
            report_block_sites(&block, report_site);
    }
    report_end(site % 2);
}
