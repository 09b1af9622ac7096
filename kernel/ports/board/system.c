#include "hal/cortex_m/countdown.h"
#include "hal/memory_map.h"
#include "heap/shadow/shadow.h"
#include "kernel/ports/board/board.h"
#include "kernel/ports/board/clock.h"
#include "kernel/ports/board/timeline.h"
#include "kernel/ports/runtime.h"
#include "kernel/ports/settings.h"
#include "kernel/report/json.h"
#include "kernel/report/report.h"
#include "kernel/report/uninitialised.h"
#include "kernel/report/verdict.h"
#include "kernel/tasks/task.h"

volatile bool cordon_fuse_request;

void system_reset(void)
{
    struct range gap = layout_first_gap();
    bool has_timeline = watcher;
    watcher = NULL;
    runtime_reset(layout_region());
    shadow_poison(gap.start, gap.end - gap.start, SHADOW_GLOBAL_GAP);
    if (SETTING(record))
        record_start();
    if (has_timeline)
        timeline_start();
}

void port_start_timeline(void)
{
    timeline_start();
}

/* On a board, the guards are up before any of the program runs. */
bool port_is_checking(void)
{
    return true;
}

bool port_try_to_start(void)
{
    return true;
}

void port_ensure_started(void)
{
}

bool port_stack_has_overrun(addr_t sp)
{
    (void)sp;
    return false;
}

void port_allow_other_stacks(void)
{
}

bool port_owns_console(void)
{
    return true;
}

void port_announce_finding(const struct finding *finding, const struct backtrace *backtrace)
{
    if (console.framed && !console.reports_are_output) {
        timeline_send_pointers(finding->kind == FINDING_LEAK);
        json_finding(finding, backtrace);
    }
}

__attribute__((used)) static void stop_with(int unused, const struct registers *registers)
{
    (void)unused;
    verdict.stopped = registers;
    verdict_end(STATUS_FINDING);
}

__attribute__((naked)) _Noreturn void port_stop_at_finding(void)
{
    CORE_CALL_WITH_REGISTERS(stop_with);
}

void port_check_trap(const struct trap *trap)
{
    if (trap->cause == TRAP_COUNTDOWN || cordon_fuse_request)
        fuse_blow(trap);
    if (uninitialised_explains_trap()) {
        verdict.stopped = &trap->registers;
        verdict_end(STATUS_FINDING);
    }
}

enum nmi_outcome core_serve_nmi(void)
{
    enum nmi_outcome outcome = uninitialised_serve_nmi();
    return outcome == NMI_NOT_OURS && cordon_fuse_request ? NMI_STOPS : outcome;
}

void report_begin(void)
{
    if (console.mid_line)
        report("\n");
}

void report_end(bool has_sites)
{
    if (has_sites && !console.framed)
        report_image();
    console_print(CHANNEL_CONTROL, console.reports_are_output ? "end output\n" : "end\n");
}

void system_announce_end(int status)
{
    countdown_stop();
    if (console.framed) {
        timeline_send_pointers(false);
        json_heap_totals();
        console_print(CHANNEL_CONTROL, "exit %d\n", status);
    } else {
        report_begin();
        report("cordon: exit status %d\n", status);
    }
}

void port_pause(void)
{
    countdown_pause();
    if (tasks.scheduler)
        tasks.scheduler->pause(true);
    if (SETTING(emulated)) /* how long the host takes is no part of the run */
        clock_pause();
}

void port_resume(void)
{
    if (SETTING(emulated))
        clock_resume();
    if (tasks.scheduler)
        tasks.scheduler->pause(false);
    countdown_resume();
}

int system_wait_for_byte(void)
{
    int byte = io_poll();
    if (byte == IO_NONE) {
        port_pause();
        byte = io_get();
        port_resume();
    }
    return byte;
}
