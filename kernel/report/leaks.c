#include "hal/emulator.h"
#include "hal/mem.h"
#include "hal/memory_map.h"
#include "heap/shadow/globals.h"
#include "heap/watcher.h"
#include "kernel/ports/settings.h"
#include "kernel/report/heap_reports.h"
#include "kernel/report/keep_going.h"
#include "kernel/report/report.h"
#include "kernel/report/site_groups.h"
#include "kernel/report/verdict.h"
#include "kernel/tasks/task.h"

enum {
    PUSHED_BYTES = 32,
    MOST_PAGES = 16 /* each costs a scan; the sites beyond are summed up in one line */
};

/* What libc is known to drop, such as an old value of the environment, has no site. */
static void add_if_lost(const struct block *block, void *page)
{
    if (site_kind(block->allocated) != SITE_NONE)
        site_groups_add(block, page);
}

static void tell_if_lost(const struct block *block, void *unused)
{
    (void)unused;
    if (site_kind(block->allocated) != SITE_NONE)
        watch_change(CHANGE_LOST, block->start, NO_SITE);
}

/* libc's own buffers last as long as the program. */
static void add_unless_libc(const struct block *block, void *page)
{
    if (!site_is_in_runtime(block->allocated))
        add_if_lost(block, page);
}

/* False if it is suppressed. */
static bool report_group(struct manager *manager, const struct site_group *group, bool lost)
{
    if (annex_of(group->example))
        manager = annex_of(group->example)->manager;
    struct finding finding = {
        FINDING_LEAK,  ACTION_OTHER,           .address = group->example,    group->bytes,
        group->blocks, .object = OBJECT_BLOCK, .manager = manager->ops->name};
    (void)manager_locate(manager, group->example, &finding.block);
    if (lost)
        return (verdict.is_scanning_unasked && SETTING(keep_going) &&
                !keep_going_is_new_leak(group->key)) ||
               verdict_add(&finding, &(struct backtrace){0});
    site_t callers[2 * MOST_CALLERS];
    backtrace_add_callers(&finding.block, callers);
    report_begin();
    report("note: %u byte%s in %u block%s still reachable\n", group->bytes, plural(group->bytes),
           group->blocks, plural(group->blocks));
    report_block_sites(&finding.block, report_site);
    report_end(site_kind(finding.block.allocated) == SITE_CODE);
    return true;
}

unsigned report_leaked(struct manager *manager, block_source *blocks, const void *source, bool lost)
{
    emulator_ignore();
    unsigned total = 0, pages = 0;
    struct site_page page = {0};
    if (lost && watcher)
        blocks(source, tell_if_lost, NULL);
    do {
        blocks(source, lost ? add_if_lost : add_unless_libc, &page);
        site_groups_sort(&page);
        for (unsigned i = 0; i < page.count; i++)
            if (report_group(manager, &page.groups[i], lost))
                total += page.groups[i].blocks;
    } while (++pages < MOST_PAGES && site_groups_turn_page(&page));
    if (page.rest.blocks) {
        report("note: and %u more bytes in %u blocks from other sites\n", page.rest.bytes,
               page.rest.blocks);
        report_end(false);
    }
    return total + page.rest.blocks;
}

/* Another manager's pages are roots, but no other part of the region is. */
static void scan_around_region(struct leak_scan *scan, struct range range)
{
    leaks_scan_range(scan, (struct range){range.start, MIN(range.end, mem_region().start)});
    leaks_scan_range(scan, (struct range){MAX(range.start, mem_region().end), range.end});
}

/* The linker's table may miss a section that a script of the firmware's own has added. */
static void scan_variables(struct leak_scan *scan)
{
    for (addr_t at = layout_variables().start; at < layout_variables().end;
         at += sizeof(struct range))
        scan_around_region(scan, *(const struct range *)pointer_to(at));
    EACH_GLOBAL (global)
        if (leaks_breathe(scan) && !range_holds(layout_globals(), global->start) &&
            !is_code(global->start))
            scan_around_region(scan, (struct range){global->start, global->start + global->size});
}

/* What an interrupt has pushed last are registers. */
static void reach_pushed_registers(struct leak_scan *scan, addr_t sp)
{
    for (addr_t at = sp; at < sp + PUSHED_BYTES && sp % 4 == 0 && could_be_stack(at); at += 4)
        leaks_reach_register(scan, WORD(at));
}

struct search {
    struct guarded *heap;
    const struct roots *roots;
    bool reached;
    unsigned lost;
};

static void scan_roots(struct leak_scan *scan, const void *context)
{
    const struct roots *roots = context;
    scan->holes = tasks.all ? task_unused_stack : NULL;
    if (&scan->marks.heap->manager == default_manager) {
        scan_variables(scan);
        leaks_scan_range(scan, mem_top());
    }
    if (range_holds(layout_stack(), roots->stack))
        scan_around_region(scan, (struct range){roots->stack, layout_stack().end});
    for (unsigned i = 0; roots->registers && i < REG_PC && leaks_breathe(scan); i++)
        (roots->is_midway ? leaks_reach_register : leaks_reach)(scan, roots->registers->r[i]);
    if (roots->is_midway && tasks.all)
        reach_pushed_registers(scan, core_process_stack_pointer());
    if (roots->more)
        roots->more(scan);
}

static void scan(const void *source, block_visitor *visit, void *context)
{
    const struct search *search = source;
    (void)leaks_visit(search->heap, scan_roots, search->roots, search->reached, visit, context);
}

static void count_lost(const struct block *block, void *count)
{
    *(unsigned *)count += site_kind(block->allocated) != SITE_NONE;
}

/* A scan that lets interrupts in can say for certain only that nothing is lost. */
static bool is_plainly_clean(const struct search *search)
{
    emulator_ignore();
    for (unsigned tries = 0; tries < 2; tries++) {
        unsigned lost = 0;
        if (leaks_visit(search->heap, scan_roots, search->roots, false, count_lost, &lost) && !lost)
            return true;
    }
    return false;
}

/* On entry, `reached` says whether to list the reachable blocks too. */
static void report_with_interrupts_masked(void *argument)
{
    struct search *search = argument, lost = {search->heap, search->roots};
    irq_state state = irq_lock();
    search->lost = report_leaked(&search->heap->manager, scan, &lost, true);
    if (search->reached)
        (void)report_leaked(&search->heap->manager, scan, search, false);
    irq_unlock(state);
}

unsigned report_leaks(struct manager *heap, const struct roots *roots, bool all)
{
    struct search search = {as_guarded(heap), roots, all};
    if (search.heap && (all || !is_plainly_clean(&search)))
        finding_make_room(report_with_interrupts_masked, &search);
    return search.lost;
}
