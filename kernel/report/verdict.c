#include "kernel/report/verdict.h"

#include "hal/emulator.h"
#include "hal/fatal.h"
#include "hal/irq.h"
#include "heap/shadow/shadow.h"
#include "kernel/ports/runtime.h"
#include "kernel/ports/settings.h"
#include "kernel/report/keep_going.h"
#include "kernel/report/report.h"

struct verdict verdict;

void verdict_add(struct finding *finding, const struct backtrace *backtrace)
{
    emulator_ignore();
    irq_state state = irq_lock();
    verdict.reporting = true;
    verdict.findings++;
    finding_locate(finding);
    site_t callers[2 * MOST_CALLERS];
    backtrace_add_callers(&finding->block, callers);
    port_announce_finding(finding, backtrace);
    report_as_text(finding, backtrace);
    verdict.reporting = false;
    irq_unlock(state);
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

void finding_raise(struct finding *finding)
{
    if (SETTING(has_fault_handler) && stack_is_used_up(finding))
        __builtin_trap();
    if (!port_is_checking() || verdict.reporting)
        return;
    bool is_command = site_kind(finding->site) == SITE_COMMAND; /* the monitor goes on after any */
    bool goes_on = is_command || (SETTING(keep_going) && !is_fatal(finding->kind));
    if (goes_on && !is_command && !keep_going_is_new(finding))
        return;
    if (!goes_on)
        (void)irq_lock();
    struct backtrace backtrace;
    backtrace_of_call(&backtrace, finding->site);
    verdict_add(finding, &backtrace);
    if (!goes_on)
        port_stop_at_finding();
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
