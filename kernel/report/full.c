#include "hal/memory_map.h"
#include "kernel/ports/port.h"
#include "kernel/ports/settings.h"
#include "kernel/report/heap_reports.h"
#include "kernel/report/report.h"
#include "kernel/report/verdict.h"
#include "kernel/tasks/task.h"

static void each_block(const void *source, block_visitor *visit, void *context)
{
    struct manager *manager = (struct manager *)source;
    manager->ops->walk(manager, visit, context);
}

struct failure {
    struct manager *manager;
    bytes_t request;
    site_t site;
};

static void report_failure(void *argument)
{
    const struct failure *failure = argument;
    struct manager *manager = failure->manager;
    bytes_t request = failure->request;
    site_t site = failure->site;
    struct totals totals;
    manager_totals(manager, &totals);
    bytes_t spare = totals.bytes[BLOCK_REUSABLE] + totals.bytes[BLOCK_QUARANTINED];
    report_begin();
    report("note: out of memory: a request for %u bytes gets NULL\n"
           "  %u of %u bytes are free, and the largest hole is %u\n",
           request, MIN(spare + totals.untouched, totals.bounds.limit), totals.bounds.limit,
           totals.largest_hole);
    struct backtrace backtrace = {1, {site}};
    if (site_is_in_runtime(site))
        backtrace_of_call(&backtrace, site);
    report_site("request", 0, task_site(backtrace.count ? backtrace.frames[0] : site));

    struct site_group top[3] = {0};
    report_holders(each_block, manager, top, COUNT(top));
    report_end(site_kind(site) == SITE_CODE);
    if (site_kind(site) != SITE_CODE)
        return;
    struct registers registers;
    core_capture(&registers);
    struct roots roots = {&registers, core_main_stack_pointer(), .is_midway = true};
    if (report_leaks_as_set(&roots) && !SETTING(keep_going))
        port_stop_at_finding();
}

void report_full(struct manager *manager, bytes_t request, site_t site)
{
    finding_make_room(report_failure, &(struct failure){manager, request, site});
}
