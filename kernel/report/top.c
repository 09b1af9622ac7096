#include "kernel/report/top.h"

#include <string.h>

#include "hal/emulator.h"
#include "hal/irq.h"
#include "hal/mem.h"
#include "heap/shadow/codes.h"
#include "kernel/malloc/observers.h"
#include "kernel/report/heap_reports.h"
#include "kernel/report/report.h"
#include "kernel/tasks/task.h"

enum {
    SITES_SHOWN = 10,
    ANY_TASK = -1,
};

static struct {
    bytes_t held, peak;
    uint8_t *is_new; /* since the mark: a bit for each granule of RAM where a block may start */
} top;

static bool counts(const struct manager *manager)
{
    return manager == default_manager || manager->kind == MANAGER_RTOS;
}

static unsigned granule_of(addr_t start)
{
    return (start - layout_ram().start) / GRANULE;
}

static void before_call(struct heap_call *call)
{
    struct manager *manager = heap_call_manager(call);
    if (!call->old || !counts(manager) ||
        !manager->ops->size_of(manager, call->old, &call->old_size))
        return;
    irq_state state = irq_lock();
    if (!call->size) /* a realloc may yet fail */
        top.held -= MIN(call->old_size, top.held);
    irq_unlock(state);
}

static void after_call(const struct heap_call *call)
{
    bytes_t size;
    if (!counts(call->manager) || !call->manager->ops->size_of(call->manager, call->start, &size))
        return;
    irq_state state = irq_lock();
    top.held += size - MIN(call->old_size, top.held);
    top.peak = MAX(top.peak, top.held);
    if (top.is_new)
        top.is_new[granule_of(call->start) / 8] |= 1U << granule_of(call->start) % 8;
    irq_unlock(state);
}

struct filter {
    block_visitor *visit;
    void *context;
};

static void visit_if_new(const struct block *block, void *context)
{
    const struct filter *filter = context;
    unsigned granule = granule_of(block->start);
    if (block->state == BLOCK_ALLOCATED &&
        (!top.is_new || top.is_new[granule / 8] >> granule % 8 & 1))
        filter->visit(block, filter->context);
}

static void each_block(const void *unused, block_visitor *visit, void *context)
{
    (void)unused;
    struct filter filter = {visit, context};
    default_manager->ops->walk(default_manager, visit_if_new, &filter);
    for (struct annex *annex = annexes; annex; annex = annex->next)
        if (counts(annex->manager))
            annex->manager->ops->walk(annex->manager, visit_if_new, &filter);
}

struct sum {
    int task;
    unsigned blocks;
    bytes_t bytes;
};

static void add(const struct block *block, void *context)
{
    struct sum *sum = context;
    if (sum->task == ANY_TASK || sum->task == (int)site_task(block->allocated)) {
        sum->blocks++;
        sum->bytes += block->size;
    }
}

static struct sum sum_of(int task)
{
    struct sum sum = {task};
    each_block(NULL, add, &sum);
    return sum;
}

void top_start(void)
{
    static struct observer observer = {before_call, after_call};
    top.is_new = NULL;
    top.held = top.peak = sum_of(ANY_TASK).bytes;
    observers_add(&observer);
}

bool top_mark(void)
{
    bytes_t size = granule_of(layout_ram().end) / 8 + 1;
    uint8_t *bits = top.is_new ? top.is_new : pointer_to(mem_map(size));
    if (bits)
        top.is_new = memset(bits, 0, size);
    return bits;
}

static void report_sum(struct sum sum)
{
    report("%u byte%s in %u block%s", sum.bytes, plural(sum.bytes), sum.blocks, plural(sum.blocks));
}

void top_report(void)
{
    emulator_ignore();
    report_sum(sum_of(ANY_TASK));
    report(" held%s; the peak was %u\n", top.is_new ? " since the mark" : "", top.peak);
    struct site_group sites[SITES_SHOWN] = {0};
    report_holders(each_block, NULL, sites, SITES_SHOWN);
    for (const struct task *task = tasks.all; task; task = task->next) {
        struct sum sum = sum_of(task->number);
        if (task->number && sum.blocks) {
            report("task `%s` holds ", task->name);
            report_sum(sum);
            report("\n");
        }
    }
}
