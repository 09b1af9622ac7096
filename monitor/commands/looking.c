/* Commands that look at a heap. */
#include <string.h>

#include "hal/mem.h"
#include "heap/shadow/check_access.h"
#include "heap/shadow/variables.h"
#include "kernel/api/managers.h"
#include "kernel/report/heap_reports.h"
#include "kernel/report/report.h"
#include "kernel/report/top.h"
#include "kernel/report/verdict.h"
#include "kernel/tasks/task.h"
#include "monitor/commands/commands.h"
#include "monitor/commands/dump.h"

enum {
    MOST_NAMES_SHOWN = 256 /* each block is compared with every name */
};

static const char *const states[] = {"allocated", "quarantined", "reusable", "damaged"};

/* NULL after a problem. */
static struct manager *read_heap(struct call *call)
{
    void *arena = pointer_to(words_optional(&call->words, "the arena", 0));
    if (!words_done(&call->words))
        return NULL;
    return arena ? manager_named_by(arena) : call->bench->heap;
}

void command_dump(struct call *call)
{
    struct manager *heap = read_heap(call);
    if (heap) {
        dump(heap);
        (void)heap->ops->check(heap, call->site);
    }
}

/* Only reports get source lines, so these commands print theirs as reports. */
static bool begin_output(void)
{
    bool before = console.reports_are_output;
    console.reports_are_output = true;
    return before;
}

static void end_output(bool before)
{
    report_end(false);
    console.reports_are_output = before;
}

static void list_block(const struct block *block, void *context)
{
    const struct names *names = context;
    report("0x%08x %8u  %s", block->start, block->size, states[block->state]);
    int padding = 12 - (int)strlen(states[block->state]);
    for (const struct name *name = NULL;
         names->count <= MOST_NAMES_SHOWN && (name = names_next(names, name));) {
        if (name->value == block->start) {
            report("%*s %s", padding, "", name->text);
            padding = 0;
        }
    }
    report("\n");
    if (site_kind(block->allocated) == SITE_CODE)
        report_block_sites(block, report_site);
}

void command_blocks(struct call *call)
{
    struct manager *heap = read_heap(call);
    if (!heap)
        return;
    bool before = begin_output();
    report("address        size  state        name\n");
    heap->ops->walk(heap, list_block, &call->bench->names);
    end_output(before);
}

void command_where(struct call *call)
{
    addr_t address = words_value(&call->words, "the address");
    if (!words_done(&call->words))
        return;
    struct finding place = {FINDING_HEAP_OVERFLOW, ACTION_READ, .culprit = address};
    finding_locate(&place);
    struct bounds bounds = default_manager->ops->bounds(default_manager);
    bool before = begin_output();
    report("0x%08x is ", address);
    if (address >= bounds.bump && address < mem_top().start && range_holds(mem_region(), address)) {
        report("in the untouched space, %u bytes above the bump pointer\n", address - bounds.bump);
    } else if (place.object || place.manager) {
        report_where(PRINTER_TO(CHANNEL_REPORT), &place);
        report("\n");
        report_block_sites(&place.block, report_site);
    } else {
        report(address < NULL_ZONE ? "in the null page\n" : "outside RAM\n");
    }
    end_output(before);
}

void command_stats(struct call *call)
{
    struct manager *heap = read_heap(call);
    if (!heap)
        return;
    struct totals totals;
    manager_totals(heap, &totals);
    say("manager      %s\nlimit        %u\n", heap->ops->name, totals.bounds.limit);
    for (enum block_state state = 0; state < BLOCK_STATES; state++)
        if (state != BLOCK_DAMAGED || totals.blocks[state])
            say("%-12s %u bytes in %u block%s\n", states[state], totals.bytes[state],
                totals.blocks[state], plural(totals.blocks[state]));
    say("payload      %u\nuntouched    %u\nlargest hole %u\nbump pointer 0x%08x\n", totals.payload,
        totals.untouched, totals.largest_hole, totals.bounds.bump);
    if (as_guarded(heap))
        say("budget       %u\n", totals.bounds.budget);
}

void command_top(struct call *call)
{
    if (!words_done(&call->words))
        return;
    bool before = begin_output();
    top_report();
    end_output(before);
}

void command_mark(struct call *call)
{
    if (words_done(&call->words) && !top_mark())
        (void)words_fail(&call->words, "the heap is too full to keep a mark", "");
}

void command_tasks(struct call *call)
{
    if (words_done(&call->words) && tasks.scheduler)
        tasks.scheduler->list();
    else if (!call->words.problem)
        say("no task has been spawned\n");
}

void command_check(struct call *call)
{
    struct manager *heap = read_heap(call);
    if (heap && heap->ops->check(heap, call->site))
        say("the heap is sound\n");
}

static void reach_named(struct leak_scan *scan)
{
    const struct names *names = &monitor.current->names;
    for (const struct name *name = NULL; (name = names_next(names, name));)
        leaks_reach(scan, name->value);
}

void command_leaks(struct call *call)
{
    char word[WORD_SIZE];
    bool all = words_next(&call->words, word);
    if (all && strcmp(word, "all") != 0)
        (void)words_fail(&call->words, "`leaks` takes only `all`, not `%s`", word);
    if (!as_guarded(call->bench->heap))
        (void)words_fail(&call->words, "only the guarded heap can be scanned for leaks", "");
    if (words_done(&call->words) &&
        !report_leaks(call->bench->heap,
                      &(struct roots){NULL, monitor.programs_pointers, reach_named}, all))
        say("no leaks\n");
}
