#include "kernel/tasks/freertos.h"

#include "hal/cortex_m/core.h"
#include "hal/emulator.h"
#include "hal/irq.h"
#include "heap/shadow/variables.h"
#include "kernel/ports/runtime.h"
#include "kernel/tasks/life.h"

enum {
    FIRST_CONTEXT = 64 /* the least that a port puts on a new stack */
};

/* A task's handle points to its saved stack pointer. Its stack's start is the word before its name.
 */
PUBLIC WEAK extern const addr_t *volatile pxCurrentTCB;
PUBLIC WEAK const char *pcTaskGetName(const void *handle);

static site_t caller_before_tasks;

static site_t *current_caller(void)
{
    return tasks.announced ? &tasks.announced->caller : &caller_before_tasks;
}

site_t freertos_site(site_t caller)
{
    return site_kind(*current_caller()) == SITE_NONE ? caller : *current_caller();
}

static struct task *task_with(const void *handle)
{
    struct task *task = tasks.all;
    while (task && task->handle != handle)
        task = task->next;
    return task;
}

/* The kernel makes its idle task by a call that no wrapper sees, so a task is entered at its first
 * turn. */
static void announce_current(void)
{
    const addr_t *handle = pxCurrentTCB;
    struct task *task = task_with(handle);
    if (!task) {
        const char *name = pcTaskGetName(handle);
        struct range stack = {WORD(address_of(name) - 4), *handle + FIRST_CONTEXT};
        (void)task_stack_is_shadowed(stack);
        if (range_holds(stack, *handle) && (task = task_begin(stack, name))) {
            task->handle = task->saved_sp = handle;
        }
    }
    task_announce(task);
}

RTOS_WRAPPER(void, vTaskSwitchContext, void)
{
    struct task *before = tasks.announced;
    __real_vTaskSwitchContext();
    if (before && before->handle == pxCurrentTCB)
        return;
    if (before && before->is_ending) {
        task_clean_stack(before->stack);
        task_end(before);
    }
    announce_current();
}

/* The port starts the main stack afresh, for handlers. main()'s locals that lie there lose their
 * guards; those in slots stay as they are. */
RTOS_WRAPPER(int, xPortStartScheduler, void)
{
    port_ensure_started();
    runtime_forget_stack();
    announce_current();
    return __real_xPortStartScheduler();
}

RTOS_WRAPPER(void, vTaskDelete, const void *handle)
{
    struct task *task = handle ? task_with(handle) : tasks.announced;
    if (task && task == tasks.announced) {
        task->is_ending = true;
    } else if (task) {
        irq_state state = irq_lock();
        task_clean_stack(task->stack);
        task_end(task);
        irq_unlock(state);
    }
    *current_caller() = CALLER;
    __real_vTaskDelete(handle);
    *current_caller() = NO_SITE;
}

/* The kernel fills a stack before the port sees it. */
RTOS_WRAPPER(void *, xTaskCreateStatic, void *body, const char *name, unsigned words,
             void *argument, unsigned priority, unsigned *stack, void *handle)
{
    port_ensure_started();
    if (stack)
        task_clean_stack((struct range){address_of(stack), address_of(stack + words)});
    return __real_xTaskCreateStatic(body, name, words, argument, priority, stack, handle);
}

/* These pass on up to six words, whatever they mean. */
#define WORDS unsigned a, unsigned b, unsigned c, unsigned d, unsigned e, unsigned f

#define USES_THE_HEAP(name)                                                                        \
    RTOS_WRAPPER(unsigned, name, WORDS)                                                            \
    {                                                                                              \
        *current_caller() = CALLER;                                                                \
        unsigned result = __real_##name(a, b, c, d, e, f);                                         \
        *current_caller() = NO_SITE;                                                               \
        return result;                                                                             \
    }

USES_THE_HEAP(xTaskCreate)
USES_THE_HEAP(xQueueGenericCreate)
USES_THE_HEAP(vQueueDelete)

/* These look for the kernel's fill in stack that has since been used. */
#define READS_UNSET_STACK(name)                                                                    \
    RTOS_WRAPPER(unsigned, name, unsigned a, unsigned b, unsigned c, unsigned d)                   \
    {                                                                                              \
        emulator_ignore();                                                                         \
        return __real_##name(a, b, c, d);                                                          \
    }

READS_UNSET_STACK(uxTaskGetStackHighWaterMark)
READS_UNSET_STACK(uxTaskGetStackHighWaterMark2)
READS_UNSET_STACK(uxTaskGetSystemState)
READS_UNSET_STACK(vTaskGetInfo)
READS_UNSET_STACK(vTaskList)
READS_UNSET_STACK(vTaskListTasks)
READS_UNSET_STACK(vTaskGetRunTimeStats)
READS_UNSET_STACK(vTaskGetRunTimeStatistics)
