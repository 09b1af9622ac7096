#include "hal/cortex_m/countdown.h"
#include "hal/layout.h"
#include "heap/shadow.h"
#include "kernel/board/board.h"
#include "kernel/board/clock.h"
#include "kernel/report/json.h"
#include "kernel/report/report.h"
#include "kernel/runtime.h"
#include "kernel/settings.h"
#include "kernel/verdict.h"

void system_reset(void)
{
    struct range gap = layout_first_gap();
    runtime_reset(layout_region());
    shadow_poison(gap.start, gap.end - gap.start, SHADOW_GLOBAL_GAP);
}

/* On a board, the guards are up before any of the program runs. */
bool runtime_is_checking(void)
{
    return true;
}

bool runtime_try_to_start(void)
{
    return true;
}

void runtime_ensure_started(void)
{
}

bool runtime_stack_has_overrun(addr_t sp)
{
    (void)sp;
    return false;
}

void runtime_allow_other_stacks(void)
{
}

void system_announce_end(int status)
{
    countdown_stop();
    if (console.framed) {
        json_heap_totals();
        console_print(CHANNEL_CONTROL, "exit %d\n", status);
    } else {
        report_begin();
        report("cordon: exit status %d\n", status);
    }
}

int system_wait_for_byte(void)
{
    int byte = io_poll();
    if (byte == IO_NONE) {
        countdown_pause();
        if (SETTING(emulated)) /* how long the host takes is no part of the run */
            clock_pause();
        byte = io_get();
        if (SETTING(emulated))
            clock_resume();
        countdown_resume();
    }
    return byte;
}
