/* The fuse counts instructions, which only an emulator can turn into time. */
#include "hal/cortex_m/countdown.h"
#include "kernel/board/board.h"
#include "kernel/crash.h"
#include "kernel/report/report.h"
#include "kernel/settings.h"
#include "kernel/verdict.h"

extern const char cordon_max_steps_low[], cordon_max_steps_high[], cordon_systick_hz[];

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

_Noreturn void fuse_blown(const struct trap *trap)
{
    struct backtrace backtrace;
    backtrace_of_trap(&backtrace, &trap->registers);
    report_begin();
    report("cordon: the fuse blew after %llu instructions (--max-steps)\n", max_steps());
    report_backtrace("stopped", &backtrace);
    report_end(true);
    console_print(CHANNEL_CONTROL, "fuse\n");
    verdict.stopped = &trap->registers;
    verdict_end(STATUS_FUSE);
}
