#include "kernel/tasks/life.h"

#include <string.h>

#include "hal/irq.h"
#include "hal/mem.h"
#include "heap/shadow/fake_frames.h"
#include "heap/shadow/globals.h"
#include "kernel/malloc/observers.h"
#include "kernel/ports/runtime.h"
#include "kernel/ports/settings.h"
#include "kernel/report/verdict.h"
#include "kernel/tasks/stack_check.h"

enum {
    KEPT_RECORDS = 32 /* beyond so many, a new task takes the record of one that has ended */
};

static void forget(void)
{
    tasks = (struct tasks){0};
    stack_check_start_over();
}

static void add_task_to_site(struct heap_call *call)
{
    const struct task *task = task_running();
    if (task)
        call->site = site_with_task(call->site, task->number);
}

static bool is_live(const struct task *task)
{
    return task->stack.end;
}

/* Old sites go on naming a task that has ended, so its record is for another of that name. */
static struct task *find_record(const char *name)
{
    static uint8_t numbered;
    struct task *spare = NULL;
    unsigned count = 0;
    for (struct task *task = tasks.all; task; task = task->next, count++) {
        if (!is_live(task) && !strncmp(task->name, name, sizeof task->name - 1))
            return task;
        spare = is_live(task) ? spare : task;
    }
    if (!spare || count < KEPT_RECORDS) {
        if (!(spare = pointer_to(mem_map(sizeof *spare))))
            return NULL;
        spare->next = tasks.all;
        tasks.all = spare;
    }
    numbered = numbered < TASK_NUMBERS - 1 ? numbered + 1 : 1;
    *spare = (struct task){spare->next, .number = numbered};
    for (unsigned i = 0; i < sizeof spare->name - 1 && name[i]; i++)
        spare->name[i] = name[i] < ' ' ? '?' : name[i];
    return spare;
}

bool task_stack_is_shadowed(struct range stack)
{
    bool is_inside =
        is_shadowed(stack.start) && stack.end - stack.start <= layout_ram().end - stack.start;
    if (!is_inside && SETTING(stack_guards) && SETTING(checks) != CHECKS_HEAP)
        verdict_refuse(
            "a task's stack lies outside Cordon's RAM; see `cordon setup --no-stack-guards`");
    return is_inside;
}

void task_clean_stack(struct range stack)
{
    if (!task_stack_is_shadowed(stack))
        return;
    for (uint8_t *shadow = shadow_of(stack.start + GRANULE - 1); shadow < shadow_of(stack.end);
         shadow++)
        if (!shadow_is_poison(*shadow) || shadow_is_stack_poison(*shadow))
            *shadow = SHADOW_OPEN;
    fake_frames_abandon(stack);
}

struct task *task_begin(struct range stack, const char *name)
{
    static struct reset_hook hook = {.forget = forget};
    static struct observer observer = {add_task_to_site};
    port_ensure_started();
    port_allow_other_stacks();
    observers_add(&observer);
    irq_state state = irq_lock();
    runtime_on_reset(&hook);
    for (struct task *task = tasks.all; task; task = task->next)
        if (task->stack.start < stack.end && stack.start < task->stack.end)
            task_end(task);
    struct task *task = find_record(name);
    if (task)
        task->stack = stack;
    stack_check_start_over();
    irq_unlock(state);
    return task;
}

void task_announce(struct task *task)
{
    tasks.announced = task;
    stack_check_follow(task);
}

void task_abandon_work(struct task *task)
{
    task->silenced = task->statics = 0;
    memset(task->exceptions, 0, sizeof task->exceptions);
}

void task_end(struct task *task)
{
    irq_state state = irq_lock();
    struct range stack = task->stack;
    task->stack = (struct range){0};
    task->handle = task->saved_sp = NULL;
    task->caller = NO_SITE;
    task->is_ending = false;
    task_abandon_work(task);
    if (task == tasks.announced)
        task_announce(NULL);
    irq_unlock(state);
    fake_frames_abandon(stack);
}

void task_forget_all(void)
{
    for (struct task *task = tasks.all, *next; task; task = next) {
        next = task->next;
        mem_unmap(address_of(task), sizeof *task);
    }
    forget();
}

PUBLIC void cordon_task_created(void *stack, size_t size, const char *name)
{
    struct range range = {address_of(stack), address_of(stack) + size};
    const struct global *global = name ? NULL : global_holding(range.start);
    if (!name)
        name = global && !range_holds(mem_region(), range.start) ? pointer_to(global->name)
                                                                 : "unnamed";
    (void)task_begin(range, name);
    task_clean_stack(range);
}

PUBLIC void cordon_prepare_stack(void *stack, size_t size)
{
    cordon_task_created(stack, size, NULL);
}

PUBLIC void cordon_task_switched(const void *stack)
{
    task_announce(task_at(address_of(stack)));
}

PUBLIC void cordon_task_deleted(const void *stack)
{
    struct task *task = task_at(address_of(stack));
    if (task) {
        task_clean_stack(task->stack);
        task_end(task);
    }
}
