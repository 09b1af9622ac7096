
/* What happens after a trap. */
#include "hal/cortex_m/thumb.h"
#include "hal/emulator.h"
#include "heap/guarded/header.h"
#include "heap/shadow/check_access.h"
#include "heap/shadow/globals.h"
#include "kernel/hooks/access.h"
#include "kernel/ports/runtime.h"
#include "kernel/report/verdict.h"
#include "kernel/tasks/task.h"

enum {
    LONGEST_OVERRUN = 1 << 24 /* further below RAM, a stack is in another bank */
};

static const char *const causes[] = {
    [TRAP_FAULT] = "a bad instruction, or a jump to what is not code",
    [TRAP_BAD_ADDRESS] = "an access that no memory allows",
    [TRAP_BAD_JUMP] = "a jump to what is not code",
    [TRAP_BAD_INSTRUCTION] = "an undefined instruction or a trap",
    [TRAP_UNALIGNED] = "an unaligned access",
    [TRAP_DIVIDE_BY_ZERO] = "division by zero",
    [TRAP_NO_HANDLER] = "an interrupt without a handler",
    [TRAP_STACK] = "",
    [TRAP_COUNTDOWN] = "a SysTick interrupt without a handler",
};

/* The first words of a new block hold the canary. A member's offset may have been added. */
static bool looks_unset(addr_t address)
{
    return address - (CANARY - NULL_PAGE) < 2 * 4096;
}

static _Noreturn void report_trap(void *argument)
{
    emulator_ignore();
    const struct trap *trap = argument;
    port_check_trap(trap);
    addr_t sp = trap->registers.r[REG_SP], pc = trap->registers.r[REG_PC];
    struct finding finding = {FINDING_CPU_FAULT, ACTION_OTHER, site_of_instruction(pc),
                              .detail = causes[trap->cause]};
    if (trap->has_address)
        finding.address = trap->address;
    if (looks_unset(trap->has_address ? trap->address : pc))
        finding.source = "the pointer is probably uninitialised: new heap blocks start with 0xcb";
    if (trap->cause == TRAP_STACK ||
        layout_ram().start + 2 * STACK_END_BYTES - sp < LONGEST_OVERRUN ||
        (trap->on_main_stack && port_stack_has_overrun(sp))) {
        finding = (struct finding){FINDING_STACK_OVERFLOW, ACTION_OTHER, finding.site,
                                   .detail = "the stack is used up"};
        verdict_forget_what_the_stack_overran();
    } else if (pc < NULL_PAGE) {
        finding.kind = FINDING_NULL;
        finding.detail = "a call through a null pointer";
    } else if (trap->has_address && is_null(trap->address)) {
        finding.kind = FINDING_NULL;
        finding.detail = "an access to the null page";
    } else if (trap->size && trap->address >= layout_globals().start) {
        /* An unaligned access that leaves its block is first of all an overflow. */
        struct finding access = {.action = trap->is_write ? ACTION_WRITE : ACTION_READ,
                                 finding.site,
                                 trap->address,
                                 trap->size};
        if (!access_is_legal(&access))
            finding = access;
    }

    /* The optimiser may give a load the line where its value is used; its check keeps its own. */
    struct registers stopped = trap->registers;
    if (trap->has_address && is_load_hook(thumb_callee(pc + 1)))
        stopped.r[REG_PC] -= 2;

    struct backtrace backtrace;
    (trap->cause == TRAP_STACK ? backtrace_of_overflow : backtrace_of_trap)(&backtrace, &stopped);
    if (!backtrace.count && site_kind(verdict.command) == SITE_COMMAND)
        backtrace = (struct backtrace){1, {finding.site = verdict.command}};
    const struct task *task = trap->on_main_stack ? NULL : task_at(sp);
    if (task && backtrace.count)
        backtrace.frames[0] = site_with_task(backtrace.frames[0], task->number);
    (void)verdict_add(&finding, &backtrace);
    verdict.stopped = &trap->registers;
    verdict_end_at_fault(!trap->on_main_stack);
}

/* main() may outlive a task's fault, and a whole report on the crash stack could damage it. */
_Noreturn void core_trapped(const struct trap *trap)
{
    if (!trap->on_main_stack && tasks.scheduler)
        core_jump_to_stack((void *)trap, report_trap, round_down(trap->main_sp, 8));
    report_trap((void *)trap);
}
