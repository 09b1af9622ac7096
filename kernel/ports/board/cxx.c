/* What C++ needs on a board. Linked only with C++. */
#include <stdarg.h>

#include "kernel/tasks/task.h"

int __wrap_vsnprintf(char *to, size_t size, const char *text, va_list arguments);

/* libstdc++ is built for Arm to be silent. These two give it a desktop's messages. */
_Noreturn void throw_out_of_range(const char *text) __asm__("_ZSt20__throw_out_of_rangePKc");
void describe_and_abort(void) __asm__("_ZN9__gnu_cxx27__verbose_terminate_handlerEv");
void set_terminate(void (*handler)(void)) __asm__("_ZSt13set_terminatePFvvE");

PUBLIC _Noreturn void __wrap__ZSt24__throw_out_of_range_fmtPKcz(const char *text, ...)
{
    char message[160];
    va_list arguments;
    va_start(arguments, text);
    (void)__wrap_vsnprintf(message, sizeof message, text, arguments);
    va_end(arguments);
    throw_out_of_range(message);
}

__attribute__((constructor(101))) static void describe_uncaught_exceptions(void)
{
    set_terminate(describe_and_abort);
}

PUBLIC void *__dso_handle;

/* ---- libstdc++ is built for one thread. These give each task what a thread would have. */

PUBLIC void *__cxa_get_globals(void)
{
    static __typeof__(tasks.all->exceptions) outside_tasks;
    struct task *task = task_running();
    return task ? task->exceptions : outside_tasks;
}
PUBLIC void *__cxa_get_globals_fast(void) __attribute__((alias("__cxa_get_globals")));

/* Of a function's static. The first two bytes are libstdc++'s. */
struct guard {
    bool is_done, is_busy;
    uint8_t task; /* its number, or 0 */
};

PUBLIC int __real___cxa_guard_acquire(struct guard *guard);
PUBLIC void __real___cxa_guard_release(struct guard *guard);
PUBLIC void __real___cxa_guard_abort(struct guard *guard);

static bool is_still_initialising(unsigned number)
{
    const struct task *task = tasks.all;
    while (task && !(task->number == number && task->statics))
        task = task->next;
    return task || !number;
}

PUBLIC int __wrap___cxa_guard_acquire(struct guard *guard)
{
    struct task *task = task_running();
    uint8_t number = task ? task->number : 0;
    while (guard->is_busy && tasks.scheduler) {
        if (!is_still_initialising(guard->task))
            guard->is_busy = false; /* a finding has ended it */
        else if (guard->task != number)
            tasks.scheduler->sleep(100);
        else
            break;
    }
    if (!__real___cxa_guard_acquire(guard))
        return 0;
    guard->task = number;
    if (task)
        task->statics++;
    return 1;
}

static void end_initialisation(void)
{
    struct task *task = task_running();
    if (task)
        task->statics--;
}

PUBLIC void __wrap___cxa_guard_release(struct guard *guard)
{
    end_initialisation();
    __real___cxa_guard_release(guard);
}

PUBLIC void __wrap___cxa_guard_abort(struct guard *guard)
{
    end_initialisation();
    __real___cxa_guard_abort(guard);
}
