/* The fuse counts instructions, which only an emulator can turn into time. */
#include "hal/cortex_m/countdown.h"
#include "kernel/libc/print.h"
#include "kernel/ports/board/board.h"
#include "kernel/ports/port.h"
#include "kernel/ports/settings.h"
#include "kernel/report/report.h"
#include "kernel/report/verdict.h"

extern const char cordon_max_steps_low[], cordon_max_steps_high[], cordon_systick_hz[];

volatile bool cordon_fuse_request;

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
    report_begin();
    print(PRINTER_TO(CHANNEL_REPORT),
          "cordon: the fuse blew after %llu instructions (--max-steps)\n", max_steps());
    report_backtrace("stopped", &backtrace);
    report_end(true);
    console_print(CHANNEL_CONTROL, "fuse\n");
}

_Noreturn void fuse_blow(const struct trap *trap)
{
    cordon_fuse_request = false;
    if (!SETTING(run_for))
        report_fuse(trap);
    struct roots roots = {&trap->registers, trap->main_sp, .is_midway = true};
    look_at_the_heap(&roots, site_of_instruction(trap->registers.r[REG_PC]));
    verdict_end(SETTING(run_for) ? 0 : STATUS_FUSE);
}
