#include "kernel/verdict.h"

#include "hal/fatal.h"
#include "hal/irq.h"
#include "heap/shadow.h"
#include "kernel/keep_going.h"
#include "kernel/report/report.h"
#include "kernel/runtime.h"
#include "kernel/settings.h"

#pragma weak cordon_fault_handler /* linked only if the vector table has it */

struct verdict verdict;

void verdict_add(struct finding *finding, const struct backtrace *backtrace)
{
    irq_state state = irq_lock();
    verdict.reporting = true;
    verdict.findings++;
    finding_locate(finding);
    if (report_as_json && console.framed && !console.reports_are_output)
        report_as_json(finding, backtrace);
    report_as_text(finding, backtrace);
    verdict.reporting = false;
    irq_unlock(state);
}

void finding_raise(struct finding *finding)
{
    if (cordon_fault_handler && !core_on_process_stack() &&
        runtime_stack_has_overrun(core_stack_pointer()))
        __builtin_trap(); /* that is the cause of whatever has been found */
    if (!runtime_is_checking() || verdict.reporting)
        return;
    bool typed = finding->site % 2 == 0; /* at the monitor, where a finding ends nothing */
    bool fatal = finding->kind == FINDING_NULL || finding->kind == FINDING_STACK_OVERFLOW ||
                 finding->kind == FINDING_CPU_FAULT;
    if (!COMPACT && fatal && core_stack_pointer() - layout_stack().start < 2 * NULL_PAGE &&
        finding->kind == FINDING_STACK_OVERFLOW)
        __builtin_trap(); /* there is no stack left for a report; a trap gets a new one */
    bool goes_on = typed || (!COMPACT && SETTING(keep_going) && !fatal);
    if (!COMPACT && goes_on && !typed && !keep_going_is_new(finding))
        return;
    if (!goes_on)
        (void)irq_lock();
    struct backtrace backtrace;
    backtrace_of_call(&backtrace, finding->site);
    verdict_add(finding, &backtrace);
    if (goes_on)
        return;
    struct registers registers;
    if (!COMPACT) {
        core_capture(&registers);
        verdict.stopped = &registers;
    }
    verdict_end(STATUS_FINDING);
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
