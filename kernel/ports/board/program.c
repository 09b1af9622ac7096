/* A program's life: constructors, main(), exit handlers, and the last look at its heap. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "hal/cortex_m/countdown.h"
#include "hal/memory_map.h"
#include "kernel/malloc/allocation.h"
#include "kernel/ports/board/board.h"
#include "kernel/ports/runtime.h"
#include "kernel/ports/settings.h"
#include "kernel/report/heap_reports.h"
#include "kernel/report/keep_going.h"
#include "kernel/report/report.h"
#include "kernel/report/uninitialised.h"
#include "kernel/report/verdict.h"

typedef void routine(void);
extern routine *const __init_array_start[], *const __init_array_end[];
extern routine *const __fini_array_start[], *const __fini_array_end[];

int main(int argc, char **argv, char **environment);
void __sinit(struct _reent *state);

/* newlib allocates these on first use, and crashes if the heap is full by then. */
struct libc_state {
    struct _rand48 rand48;
    struct _misc_reent misc;
    struct __tm time;
    char date[_REENT_ASCTIME_SIZE], signal_name[_REENT_SIGNAL_SIZE];
    char file_name[_REENT_EMERGENCY_SIZE];
};

static void set_up_libc(void)
{
    struct libc_state *state = runtime_set_aside(sizeof *state);
    if (!state)
        verdict_refuse("this board has no RAM left for the C library");
    *state = (struct libc_state){0};
    _REENT->_r48 = &state->rand48;
    _REENT->_misc = &state->misc;
    _REENT->_localtime_buf = &state->time;
    _REENT->_asctime_buf = state->date;
    _REENT->_signal_buf = state->signal_name;
    _REENT->_emergency = state->file_name;
    _REENT_INIT_RAND48(_REENT);

    /* Output is not buffered, so none is lost to a finding. Nor is input under the monitor, which
     * takes the lines that the program leaves. */
    libc_allocator = runtime_set_aside;
    __sinit(_REENT);
    libc_allocator = NULL;
    (void)setvbuf(stdout, NULL, _IONBF, 0);
    bytes_t size = layout_mailbox().end - layout_mailbox().start;
    char *buffer = SETTING(hosted) ? runtime_set_aside(size) : NULL;
    (void)setvbuf(stdin, buffer, buffer ? _IOFBF : _IONBF, size);
}

static void check_status(int status)
{
    uint8_t kept = (uint8_t)status;
    emulator_ask(EMULATOR_CHECK_EXIT_STATUS, &kept, sizeof kept);
}

static _Noreturn void finish(int status, const struct roots *roots)
{
    check_status(status);
    run_exit_handlers(status);
    for (routine *const *end = __fini_array_end; end > __fini_array_start; end--)
        end[-1]();
    (void)fflush(NULL);
    countdown_stop();
    verdict.stopped = roots->registers;
    report_heap_at_end(roots, CALLER);
    _exit(status);
}

__attribute__((used)) static void exit_with(int status, const struct registers *registers)
{
    finish(status, &(struct roots){registers, core_main_stack_pointer(), NULL});
}

PUBLIC __attribute__((naked)) void exit(__attribute__((unused)) int status)
{
    CORE_CALL_WITH_REGISTERS(exit_with);
}

_Noreturn void cordon_run_program(int argc, char **argv)
{
    __asm__(".cantunwind"); /* an exception that nothing catches ends here */
    if (!default_manager->ops->guards) {
        report("note: the `%s` manager has no guards, so heap bugs go unseen\n",
               default_manager->ops->name);
        report_end(false);
    }
    report_level();
    set_up_libc();
    uninitialised_watch();
    fuse_light();
    for (routine *const *constructor = __init_array_start; constructor < __init_array_end;)
        (*constructor++)();
    /* Once main() has returned, nothing on the stack keeps a block. */
    finish(main(argc, argv, argv + argc), &(struct roots){0});
}
