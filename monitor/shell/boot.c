/* An image that boots into the monitor. A program, if one is linked, waits for `run`. */
#include <string.h>

#include "hal/cortex_m/core.h"
#include "hal/cortex_m/countdown.h"
#include "hal/irq.h"
#include "hal/mem.h"
#include "hal/memory_map.h"
#include "heap/guarded/guarded.h"
#include "heap/textbook/textbook.h"
#include "kernel/ports/board/board.h"
#include "kernel/ports/board/timeline.h"
#include "kernel/ports/runtime.h"
#include "kernel/report/verdict.h"
#include "monitor/shell/monitor.h"

enum {
    CLEARED_STACK = 1 << 16,
    MOST_ARGUMENTS = 16,
    MONITORS_STACK = 4096,
};

static bool program_is_running;

static _Noreturn void serve(void)
{
    emulator_ignore();
    runtime_forget_stack();
    verdict.reporting = console.reports_are_output = false;
    monitor_note_findings();
    monitor_prompt();
    for (;;)
        monitor_feed(console_read(monitor.source, INPUT_KEYS));
}

static void keep_if_pointer(addr_t word, addr_t floor)
{
    if (range_holds(mem_region(), word) && monitor.programs_pointers > floor)
        WORD(monitor.programs_pointers -= 4) = word;
}

/* The monitor needs the stack, but `leaks` needs what the program had on it. So the program's
 * pointers are packed at the top, and the monitor runs below them. */
static void keep_pointers(const struct registers *registers)
{
    struct range stack = layout_stack();
    addr_t floor = stack.start + MIN(MONITORS_STACK, (stack.end - stack.start) / 4 * 3);
    struct registers stopped = *registers;
    for (addr_t at = stack.end; at > MAX(stopped.r[REG_SP], stack.start); at -= 4)
        keep_if_pointer(WORD(at - 4), floor);
    for (unsigned i = 0; i < REG_SP; i++)
        keep_if_pointer(stopped.r[i], floor);
}

/* Every end leads back to the prompt: a program's, a fault in a command, and even `exit`, after
 * which a board is ready for its next user. */
static void on_end(int status)
{
    if (site_kind(verdict.command) == SITE_NONE && !program_is_running) {
        system_announce_end(status);
        console.framed = console.scripted = false;
        monitor_begin_session();
    }
    countdown_stop();
    if (program_is_running) {
        say("%sthe program ended with status %d\n", console.mid_line ? "\n" : "", status);
        monitor.program_status = status;
        timeline_send_pointers(false);
        if (verdict.stopped)
            keep_pointers(verdict.stopped);
    }
    program_is_running = false;
    core_start_over(round_down(monitor.programs_pointers, 8), serve);
}

static void reset_system(void)
{
    while (range_holds(layout_stack(), monitor.programs_pointers)) {
        WORD(monitor.programs_pointers) = 0;
        monitor.programs_pointers += 4;
    }
    monitor.programs_pointers = layout_stack().end;
    layout_load_globals();
    system_reset();
    monitor_forget();
}

/* A program gets an empty heap, with the settings that were made for it. */
static void reset_keeping_settings(void)
{
    struct guarded *guarded = as_guarded(default_manager);
    struct textbook *textbook = as_textbook(default_manager);
    bytes_t budget = guarded ? guarded->quarantine.budget : 0;
    struct textbook_settings settings =
        textbook ? textbook->settings : (struct textbook_settings){0};
    reset_system();
    if (guarded)
        guarded_set_budget(guarded, budget, verdict.command);
    if (textbook)
        textbook->settings = settings;
}

/* A pointer that an earlier run left in an unset local would hide a leak of this one. */
static void clear_unused_stack(void)
{
    addr_t top = core_stack_pointer();
    for (addr_t at = top - MIN(top - layout_stack().start, CLEARED_STACK); at < top; at += 4)
        *(volatile addr_t *)pointer_to(at) = 0;
}

static void run_program(struct call *call)
{
    char line[LONGEST_LINE + 1], *argv[MOST_ARGUMENTS + 2] = {"program"};
    int argc = 1;
    memcpy(line, call->words.at, strlen(call->words.at) + 1);
    for (char *rest = line, *word; (word = strsep(&rest, " ")) && argc <= MOST_ARGUMENTS + 1;)
        if (*word)
            argv[argc++] = word;
    const char *problem = NULL;
    if (!monitor_program)
        problem = "there is no program; start with `cordon monitor FILE.c`";
    else if (argc > MOST_ARGUMENTS + 1)
        problem = "`run` takes at most 16 arguments";
    else if (irq_active())
        problem = "the program stopped inside an interrupt; restart the monitor";
    if (problem) {
        (void)words_fail(&call->words, problem, "");
        return;
    }
    reset_keeping_settings();
    verdict.command = NO_SITE;
    verdict.stopped = NULL;
    program_is_running = true;
    console_print(CHANNEL_CONTROL, "run\n");
    clear_unused_stack();
    monitor_program(argc, argv);
}

_Noreturn void cordon_boot(void)
{
    emulator_ignore();
    verdict.on_end = system_announce_end;
    monitor.source = system_wait_for_byte;
    monitor.reset_system = reset_system;
    monitor.run_program = run_program;
    reset_system();
    verdict.on_end = on_end;
    monitor_greet();
    serve();
}
