#include "hal/emulator.h"
#include "hal/mem.h"
#include "hal/memory_map.h"
#include "kernel/ports/settings.h"
#include "kernel/report/heap_reports.h"
#include "kernel/report/keep_going.h"
#include "kernel/report/report.h"
#include "kernel/report/site_groups.h"
#include "kernel/report/verdict.h"

enum {
    MOST_PAGES = 16 /* each costs a scan; the sites beyond are summed up in one line */
};

static bool is_automatic; /* a scan that nobody asked for repeats no earlier report */

/* What libc is known to drop, such as an old value of the environment, has no site. */
static void add_if_lost(const struct block *block, void *page)
{
    if (site_kind(block->allocated) != SITE_NONE)
        site_groups_add(block, page);
}

/* libc's own buffers last as long as the program. */
static void add_unless_libc(const struct block *block, void *page)
{
    if (!site_is_in_runtime(block->allocated))
        add_if_lost(block, page);
}

static void report_group(struct manager *manager, const struct site_group *group, bool lost)
{
    struct finding finding = {
        FINDING_LEAK,  ACTION_OTHER,           .address = group->example,    group->bytes,
        group->blocks, .object = OBJECT_BLOCK, .manager = manager->ops->name};
    (void)manager_locate(manager, group->example, &finding.block);
    if (lost) {
        if (!is_automatic || !SETTING(keep_going) || keep_going_is_new_leak(group->key))
            verdict_add(&finding, &(struct backtrace){0});
        return;
    }
    site_t callers[2 * MOST_CALLERS];
    backtrace_add_callers(&finding.block, callers);
    report_begin();
    report("note: %u byte%s in %u block%s still reachable\n", group->bytes, plural(group->bytes),
           group->blocks, plural(group->blocks));
    report_block_sites(&finding.block, report_site);
    report_end(site_kind(finding.block.allocated) == SITE_CODE);
}

unsigned report_leaked(struct manager *manager, block_source *blocks, const void *source, bool lost)
{
    emulator_ignore();
    unsigned total = 0, pages = 0;
    struct site_page page = {0};
    do {
        blocks(source, lost ? add_if_lost : add_unless_libc, &page);
        site_groups_sort(&page);
        for (unsigned i = 0; i < page.count; i++) {
            report_group(manager, &page.groups[i], lost);
            total += page.groups[i].blocks;
        }
    } while (++pages < MOST_PAGES && site_groups_turn_page(&page));
    if (page.rest.blocks) {
        report("note: and %u more bytes in %u blocks from other sites\n", page.rest.bytes,
               page.rest.blocks);
        report_end(false);
    }
    return total + page.rest.blocks;
}

/* In firmware, the region may lie among the globals. */
static void scan_around_region(struct leak_scan *scan, struct range range)
{
    leaks_scan_range(scan, (struct range){range.start, MIN(range.end, mem_region().start)});
    leaks_scan_range(scan, (struct range){MAX(range.start, mem_region().end), range.end});
}

struct search {
    struct guarded *heap;
    const struct roots *roots;
    bool reached;
};

static void scan_roots(struct leak_scan *scan, const void *context)
{
    const struct roots *roots = context;
    if (&scan->heap->manager == default_manager) {
        scan_around_region(scan, layout_globals());
        leaks_scan_range(scan, mem_top());
    }
    if (range_holds(layout_stack(), roots->stack))
        scan_around_region(scan, (struct range){roots->stack, layout_stack().end});
    for (unsigned i = 0; roots->registers && i < REG_PC; i++)
        (roots->is_midway ? leaks_reach_register : leaks_reach)(scan, roots->registers->r[i]);
    if (roots->more)
        roots->more(scan);
}

static void scan(const void *source, block_visitor *visit, void *context)
{
    const struct search *search = source;
    leaks_visit(search->heap, scan_roots, search->roots, search->reached, visit, context);
}

unsigned report_leaks(struct manager *heap, const struct roots *roots, bool all)
{
    struct guarded *guarded = as_guarded(heap);
    if (!guarded)
        return 0;
    unsigned lost = report_leaked(heap, scan, &(struct search){guarded, roots, false}, true);
    if (all)
        (void)report_leaked(heap, scan, &(struct search){guarded, roots, true}, false);
    return lost;
}

unsigned report_leaks_as_set(const struct roots *roots)
{
    if (SETTING(leaks) == LEAKS_NONE)
        return 0;
    keep_going_undo();
    is_automatic = true;
    unsigned lost = report_leaks(default_manager, roots, SETTING(leaks) == LEAKS_ALL);
    is_automatic = false;
    return lost;
}
