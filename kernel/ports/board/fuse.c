/* The fuse counts instructions, which only an emulator can turn into time. */
#include "hal/cortex_m/countdown.h"
#include "kernel/libc/print.h"
#include "kernel/ports/board/board.h"
#include "kernel/ports/runtime.h"
#include "kernel/ports/settings.h"
#include "kernel/report/report.h"
#include "kernel/report/verdict.h"
#include "kernel/tasks/task.h"

enum {
    SCAN_STACK = 1280 /* the bytes of stack that a look at the heap takes */
};

static uint64_t max_steps(void)
{
    return (uint64_t)SETTING(max_steps_high) << 32 | SETTING(max_steps_low);
}

void fuse_light(void)
{
    uint64_t nanoseconds = max_steps() * SETTING(step_ns);
    if (nanoseconds)
        countdown_start(nanoseconds * (SETTING(systick_hz) / 1000000) / 1000);
}

static void report_fuse(const struct trap *trap)
{
    struct backtrace backtrace;
    backtrace_of_trap(&backtrace, &trap->registers);
    if (backtrace.count && tasks.announced && !trap->on_main_stack)
        backtrace.frames[0] = site_with_task(backtrace.frames[0], tasks.announced->number);
    report_begin();
    print(PRINTER_TO(CHANNEL_REPORT),
          "cordon: the fuse blew after %llu instructions (--max-steps)\n", max_steps());
    report_backtrace("stopped", &backtrace);
    report_end(true);
    console_print(CHANNEL_CONTROL, "fuse\n");
}

static _Noreturn void end_run(void)
{
    verdict_end(SETTING(run_for) ? 0 : STATUS_FUSE);
}

static void look_and_end(void *stopped)
{
    const struct trap *trap = stopped;
    runtime_forget_stack();
    struct roots roots = {&trap->registers, trap->main_sp, .is_midway = true};
    report_heap_at_end(&roots, site_of_instruction(trap->registers.r[REG_PC]));
    end_run();
}

/* The crash stack is part of the shadow, which the scan needs. So that runs below the program. */
_Noreturn void fuse_blow(const struct trap *trap)
{
    cordon_fuse_request = false;
    verdict.stopped = &trap->registers;
    if (!SETTING(run_for))
        report_fuse(trap);
    if (range_holds(layout_stack(), trap->main_sp - SCAN_STACK))
        core_jump_to_stack((void *)trap, look_and_end, round_down(trap->main_sp, 8));
    end_run();
}
