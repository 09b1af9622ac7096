#include "kernel/tasks/task.h"

#include "hal/cortex_m/core.h"
#include "hal/irq.h"
#include "heap/finding.h"
#include "heap/shadow/variables.h"
#include "kernel/ports/port.h"

struct tasks tasks;

struct task *task_at(addr_t address)
{
    struct task *task = tasks.all;
    while (task && !range_holds(task->stack, address))
        task = task->next;
    return task;
}

/* The QEMU plugin reports in an NMI, on behalf of what that has interrupted. */
struct task *task_running(void)
{
    if (!tasks.all || irq_active() > IRQ_NMI)
        return NULL;
    if (tasks.announced)
        return tasks.announced;
    return task_at(tasks.has_lent_main_stack ? core_process_stack_pointer() : core_stack_pointer());
}

site_t task_site(site_t site)
{
    const struct task *task = task_running();
    return task ? site_with_task(site, task->number) : site;
}

const char *task_name_at(site_t site)
{
    for (const struct task *task = site_task(site) ? tasks.all : NULL; task; task = task->next)
        if (task->number == site_task(site))
            return task->name;
    return NULL;
}

void finding_make_room(void (*job)(void *argument), void *argument)
{
    if (!port_is_checking())
        return; /* RAM may hold anything yet */
    if (!core_on_process_stack()) {
        job(argument);
        return;
    }
    irq_state state = irq_lock();
    tasks.has_lent_main_stack = true;
    core_call_on_main_stack(argument, job);
    tasks.has_lent_main_stack = false;
    irq_unlock(state);
}

struct range task_unused_stack(addr_t address)
{
    struct range lowest = {0};
    addr_t psp = core_process_stack_pointer();
    for (const struct task *task = tasks.all; task; task = task->next) {
        addr_t sp = range_holds(task->stack, psp) ? psp : task->saved_sp ? *task->saved_sp : 0;
        if (range_holds(task->stack, sp) && sp > address && (!lowest.end || sp < lowest.end))
            lowest = (struct range){task->stack.start, sp};
    }
    return lowest;
}

/* A scheduler may define its own. */
PUBLIC WEAK const void *cordon_current_task(void)
{
    if (tasks.announced)
        return tasks.announced;
    bool is_task = core_on_process_stack() || !variable_is_local(core_stack_pointer());
    return is_task ? TASK_UNKNOWN : NULL;
}
