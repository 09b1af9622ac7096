/*     | room for Cordon and libc | the task's stack | struct cordon_task |     in pages of `mem` */
#include "kernel/scheduler/spawn.h"

#include <errno.h>
#include <string.h>

#include "hal/cortex_m/core.h"
#include "hal/emulator.h"
#include "hal/irq.h"
#include "hal/mem.h"
#include "hal/task.h"
#include "heap/finding.h"
#include "heap/shadow/codes.h"
#include "kernel/console/console.h"
#include "kernel/libc/jump.h"
#include "kernel/ports/runtime.h"
#include "kernel/report/verdict.h"
#include "kernel/scheduler/disposal.h"
#include "kernel/scheduler/ownership.h"
#include "kernel/tasks/life.h"

enum {
    RUNTIME_ROOM = 1024, /* only the program's own functions check their stack pointer */
    REGION_SHARE = 64,   /* for a stack by default, within these two */
    LEAST_DEFAULT = 768,
    MOST_DEFAULT = 16384,
    LEAST_STACK = 256,
    UNTOUCHED = 0xA7,
};

static _Noreturn void finish(struct cordon_outcome outcome)
{
    current->outcome = outcome;
    current->state = TASK_ENDED;
    scheduler_wake(current);
    for (;;)
        scheduler_give_way();
}

static _Noreturn void run_body(void)
{
    __asm__(".cantunwind");
    finish((struct cordon_outcome){CORDON_RETURNED, current->body(current->argument)});
}

addr_t spawn_stack_top(struct cordon_task *task)
{
    if (task->diversion != run_body)
        return task->saved; /* its scopes are still to be left */
    task_clean_stack(task->port->stack);
    return task->port->stack.end;
}

_Noreturn void spawn_kill(int reason, site_t site)
{
    irq_unlock(0);
    mem_release_holds(); /* a finding may have stopped it inside Cordon */
    current->port->is_ending = true;
    if (jump_hook)
        jump_hook->unwind(0, site);
    disposal_of_all(site);
    current->port->is_ending = current->uses_collector = false;
    task_abandon_work(current->port);
    if (reason == CORDON_OUT_OF_MEMORY && current->restarts) {
        current->restarts--;
        scheduler_give_way(); /* so that no task can keep the others from their turn */
        current->diversion = run_body;
        context_switch_soon(); /* which does not return */
    }
    finish((struct cordon_outcome){reason});
}

static _Noreturn void end_by_finding(void)
{
    __asm__(".cantunwind");
    spawn_kill(CORDON_FINDING, CALLER);
}

bool spawn_contain_finding(void)
{
    if (!current->port || irq_active() > IRQ_NMI || !core_process_stack_pointer())
        return false;
    current->diversion = end_by_finding;
    context_switch_soon();
    return true;
}

/* Its stack pointer is not to be trusted, and its scopes' records must stay as they are. */
void spawn_contain_fault(void)
{
    if (!current->port || irq_active())
        return;
    verdict.reporting = false;
    verdict.stopped = NULL;
    runtime_guard_own_memory(); /* the crash stack lies in its shadow */
    context_recover(main_task.saved, current->port->stack.start, end_by_finding);
}

PUBLIC struct cordon_task *cordon_spawn(int (*body)(void *), void *argument,
                                        const struct cordon_task_options *options)
{
    scheduler_enter();
    struct cordon_task_options chosen = options ? *options : (struct cordon_task_options){0};
    bytes_t region = mem_region().end - mem_region().start;
    if (!chosen.stack)
        chosen.stack = MIN(MAX(region / REGION_SHARE, LEAST_DEFAULT), MOST_DEFAULT);
    bytes_t stack = round_up(MAX(MIN(chosen.stack, region), LEAST_STACK), GRANULE);
    bytes_t size = RUNTIME_ROOM + stack + sizeof(struct cordon_task);
    addr_t start = address_of(runtime_set_aside(size)), top = start + RUNTIME_ROOM + stack;
    struct task *port =
        start ? task_begin((struct range){top - stack, top}, chosen.name ?: "unnamed") : NULL;
    if (!port) {
        if (start)
            runtime_give_back(pointer_to(start), size);
        errno = ENOMEM;
        return NULL;
    }
    memset(pointer_to(start), UNTOUCHED, top - start);
    struct cordon_task *task = pointer_to(top), *last = current;
    while (last->next != current)
        last = last->next;
    *task = (struct cordon_task){current,
                                 .saved = top - 4,
                                 .diversion = run_body,
                                 .port = port,
                                 .pages = {start, start + size},
                                 .body = body,
                                 .argument = argument,
                                 .limit = chosen.limit,
                                 .restarts = chosen.restarts};
    port->saved_sp = &task->saved;
    last->next = task;
    return task;
}

/* NULL for what is no spawned task, or has been joined. */
static struct cordon_task *task_before(const struct cordon_task *wanted)
{
    EACH_TASK (task)
        if (task->next == wanted && wanted->port)
            return task;
    return NULL;
}

PUBLIC struct cordon_outcome cordon_join(struct cordon_task *task)
{
    scheduler_enter();
    while (task_before(task) && task->state != TASK_ENDED)
        (void)scheduler_wait(task, NO_DEADLINE, CALLER);
    if (!task_before(task)) {
        finding_raise(&(struct finding){task ? FINDING_USE_AFTER_FREE : FINDING_NULL, ACTION_OTHER,
                                        CALLER, .detail = "a join of a task that is not there"});
        return (struct cordon_outcome){CORDON_FINDING};
    }
    struct cordon_outcome outcome = task->outcome;
    task_before(task)->next = task->next;
    task_end(task->port);
    ownership_inherit(task);
    runtime_give_back(pointer_to(task->pages.start), task->pages.end - task->pages.start);
    ownership_check_limit(0, CALLER);
    return outcome;
}

static bytes_t most_stack_used(const struct cordon_task *task)
{
    const uint8_t *byte = pointer_to(task->pages.start);
    while (address_of(byte) < task->port->stack.end && *byte == UNTOUCHED)
        byte++;
    return task->port->stack.end - address_of(byte);
}

void spawn_list(void)
{
    static const char *const states[] = {"ready", "waiting", "ended"};
    emulator_ignore();
    say("task                    state    stack used   stack size  bytes owned\n");
    ownership_recount_arenas();
    EACH_TASK (task)
        if (task->port)
            say("%-23s %-8s %10u %12u %12u\n", task->port->name,
                task == current && task->state == TASK_READY ? "running" : states[task->state],
                most_stack_used(task), task->port->stack.end - task->port->stack.start,
                task->owned);
}
