#include "kernel/report/verdict.h"

#include "hal/cortex_m/thumb.h"
#include "hal/emulator.h"
#include "hal/fatal.h"
#include "hal/irq.h"
#include "heap/manager.h"
#include "heap/shadow/shadow.h"
#include "kernel/ports/runtime.h"
#include "kernel/ports/settings.h"
#include "kernel/report/keep_going.h"
#include "kernel/report/report.h"
#include "kernel/report/suppress.h"
#include "kernel/tasks/task.h"

enum {
    VECTOR_TABLE_BYTES = 1024
};

struct verdict verdict;

bool verdict_add(struct finding *finding, struct backtrace *backtrace)
{
    emulator_ignore();
    irq_state state = irq_lock();
    bool stands = !suppress_remembers(finding, backtrace);
    if (stands) {
        verdict.reporting = true;
        finding_locate(finding);
        if (tasks.scheduler)
            tasks.scheduler->explain(finding);
        site_t callers[2 * MOST_CALLERS];
        backtrace_add_callers(&finding->block, callers);
        if (backtrace->count)
            backtrace->frames[0] = task_site(backtrace->frames[0]);
        port_announce_finding(finding, backtrace);
        report_as_text(finding, backtrace);
        stands = !suppress_asks_host();
        verdict.reporting = false;
    }
    verdict.findings += stands;
    verdict.has_just_suppressed = !stands;
    irq_unlock(state);
    return stands;
}

bool verdict_is_silenced(void)
{
    const struct task *task = task_running();
    return task ? task->silenced : verdict.silenced;
}

/* A report needs stack. A trap gets a new one, and is reported as the overflow that it is. */
static bool stack_is_used_up(const struct finding *finding)
{
    addr_t sp = core_stack_pointer();
    if (!core_on_process_stack() && port_stack_has_overrun(sp))
        return true; /* that is the cause of whatever has been found */
    return finding->kind == FINDING_STACK_OVERFLOW &&
           sp - layout_stack().start < 2 * STACK_END_BYTES;
}

static bool is_fatal(enum finding_kind kind)
{
    return kind == FINDING_NULL || kind == FINDING_STACK_OVERFLOW || kind == FINDING_CPU_FAULT;
}

/* After a reset the vector table is at address 0, and firmware may look it up. */
static bool reads_vector_table(const struct finding *finding)
{
    return finding->kind == FINDING_NULL && finding->action == ACTION_READ &&
           finding->address < VECTOR_TABLE_BYTES &&
           thumb_follows_vtor(site_return_address(finding->site));
}

bool verdict_ends_task(void)
{
    return SETTING(keep_going) && tasks.scheduler && tasks.scheduler->contain_finding();
}

_Noreturn void verdict_end_at_fault(bool was_in_task)
{
    if (SETTING(keep_going) && was_in_task && tasks.scheduler)
        tasks.scheduler->contain_fault();
    verdict_end(STATUS_FINDING);
}

static void judge(void *raised)
{
    struct finding *finding = raised;
    bool is_command = site_kind(finding->site) == SITE_COMMAND; /* the monitor goes on after any */
    bool goes_on = is_command || (SETTING(keep_going) && !is_fatal(finding->kind));
    irq_state state = irq_lock();
    bool stands = goes_on && !is_command && !keep_going_is_new(finding);
    if (!stands) {
        struct backtrace backtrace;
        backtrace_of_call(&backtrace, finding->site);
        stands = verdict_add(finding, &backtrace);
    }
    if (stands && !is_command && !verdict_ends_task() && !goes_on)
        port_stop_at_finding();
    irq_unlock(state);
}

void finding_raise(struct finding *finding)
{
    if (SETTING(has_fault_handler) && stack_is_used_up(finding))
        __builtin_trap();
    if (!port_is_checking() || verdict.reporting)
        return;
    verdict.has_just_suppressed = verdict_is_silenced();
    verdict.suppressed += verdict.has_just_suppressed;
    if (!verdict.has_just_suppressed && !reads_vector_table(finding))
        finding_make_room(judge, finding);
}

void verdict_forget_what_the_stack_overran(void)
{
    if (layout_stack().end > address_of(&verdict)) {
        verdict = (struct verdict){0};
        console = (struct console){0};
        tasks = (struct tasks){0};
        annexes = NULL;
    }
}

_Noreturn void verdict_end(int status)
{
    if (verdict.findings)
        status = STATUS_FINDING;
    verdict.reporting = true;
    if (verdict.on_end)
        verdict.on_end(status);
    fatal_stop(status);
}

_Noreturn void verdict_refuse(const char *why)
{
    verdict.reporting = true;
    report_begin();
    report("cordon: %s\n", why);
    report_end(false);
    verdict_end(STATUS_FAILED);
}
