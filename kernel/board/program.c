/* A program's life: constructors, main(), exit handlers, and the last look at its heap. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "hal/cortex_m/countdown.h"
#include "kernel/allocation.h"
#include "kernel/board/board.h"
#include "kernel/report/heap_reports.h"
#include "kernel/report/report.h"
#include "kernel/settings.h"
#include "kernel/verdict.h"

typedef void routine(void);
extern routine *const __init_array_start[], *const __init_array_end[];
extern routine *const __fini_array_start[], *const __fini_array_end[];

int main(int argc, char **argv, char **environment);
void __call_exitprocs(int status, void *library) WEAK;

/* Referred to weakly, so that each is set up only if the program links it. */
void __sinit(struct _reent *state) WEAK;
void srand(unsigned seed) WEAK;
char *__real_strtok(char *text, const char *separators) WEAK;

/* newlib allocates these on first use, and crashes if the heap is full by then. Output is not
 * buffered, so none is lost to a finding. */
static void set_up_libc(void)
{
    allocation_detour(DETOUR_LIBC_SETUP, true);
    if (__sinit) {
        __sinit(_REENT);
        stdin->_flags |= __SNBF;
        stdout->_flags |= __SNBF;
    }
    if (srand)
        srand(1); /* NOLINT(cert-msc32-c,cert-msc51-cpp): the seed that C says it starts with */
    if (__real_strtok)
        (void)__real_strtok((char[]){""}, "");
    allocation_detour(DETOUR_LIBC_SETUP, false);
}

static _Noreturn void finish(int status, const struct roots *roots)
{
    if (__call_exitprocs)
        __call_exitprocs(status, NULL);
    for (routine *const *end = __fini_array_end; end > __fini_array_start; end--)
        end[-1]();
    countdown_stop();
    verdict_undo_write();
    if (default_manager->ops->check(default_manager, CALLER) && SETTING(leaks) != LEAKS_NONE) {
        (void)report_leaks(default_manager, roots, SETTING(leaks) == LEAKS_ALL);
        if (allocation.report_more_leaks)
            allocation.report_more_leaks();
    }
    _exit(status);
}

PUBLIC void exit(int status)
{
    struct registers registers;
    core_capture(&registers);
    finish(status, &(struct roots){&registers, core_main_stack_pointer(), NULL});
}

_Noreturn void cordon_run_program(int argc, char **argv)
{
    if (!default_manager->ops->guards) {
        report("note: the `%s` manager has no guards, so heap bugs go unseen\n",
               default_manager->ops->name);
        report_end(false);
    }
    set_up_libc();
    fuse_light();
    for (routine *const *constructor = __init_array_start; constructor < __init_array_end;)
        (*constructor++)();
    /* Once main() has returned, nothing on the stack keeps a block. */
    finish(main(argc, argv, argv + argc), &(struct roots){0});
}
