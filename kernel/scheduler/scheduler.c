#include "kernel/scheduler/scheduler.h"

#include <errno.h>

#include "hal/cortex_m/core.h"
#include "hal/irq.h"
#include "hal/task.h"
#include "hal/time.h"
#include "kernel/malloc/retreat.h"
#include "kernel/ports/board/clock.h"
#include "kernel/ports/runtime.h"
#include "kernel/ports/settings.h"
#include "kernel/report/verdict.h"
#include "kernel/scheduler/deeds.h"
#include "kernel/scheduler/ownership.h"
#include "kernel/scheduler/safepoints.h"
#include "kernel/scheduler/spawn.h"
#include "kernel/scheduler/transfer.h"
#include "kernel/tasks/life.h"

enum {
    SLICE = 1000,        /* microseconds */
    EMULATED_SLICE = 20, /* QEMU runs a thousand instructions in each */
    LEAST_SLICE = 2,
    LONGEST_SLICE = 50000,
    RETRIES_PER_SLICE = 16,
};

struct cordon_task main_task, *current;
static uint16_t slice; /* 0 while there is no tick */
static bool is_giving_way, is_overdue, is_catching_up;

static void set_tick(unsigned microseconds)
{
    unsigned hertz = SETTING(systick_hz) ? SETTING(systick_hz) : time_ticks_per_second();
    tick_start(MAX(microseconds, LEAST_SLICE), hertz / 1000000);
}

/* ---- Switching */

/* The next after the current one, which itself comes last. NULL if all wait. */
static struct cordon_task *next_ready(void)
{
    struct cordon_task *task = current;
    uint64_t now = 0; /* the clock is slow to read */
    do {
        task = task->next;
        if (task->state == TASK_WAITING && task->deadline != NO_DEADLINE &&
            task->deadline <= (now = now ?: clock_elapsed()))
            task->state = TASK_READY;
    } while (task->state != TASK_READY && task != current);
    return task->state == TASK_READY ? task : NULL;
}

/* Or a short loop could keep step with the tick, and be inside a check each time it came. */
static void fall_out_of_step(void)
{
    static uint8_t times;
    for (unsigned i = ++times % 13; i; i--)
        __asm__ volatile("nop");
}

addr_t context_choose(addr_t saved)
{
    bool must_wait = !is_giving_way && !current->diversion && is_runtime_code(context_place(saved));
    if (must_wait != is_overdue && slice) /* until it can be stopped, the tick comes faster */
        set_tick(must_wait ? slice / RETRIES_PER_SLICE : slice);
    if ((is_overdue = must_wait)) {
        fall_out_of_step();
        return saved;
    }
    current->was_interrupted = !is_giving_way || is_catching_up;
    is_giving_way = is_catching_up = false;
    current->saved = saved;
    current->saved_errno = errno;
    if (!current->diversion)
        current = next_ready() ?: current;
    if (current->diversion)
        current->saved = context_make(spawn_stack_top(current), current->diversion, saved);
    current->diversion = NULL;
    errno = current->saved_errno;
    task_announce(current->port);
    return current->saved;
}

/* ---- Waiting */

static void visit_waiters(void (*visit)(const char *role, unsigned index, site_t site))
{
    EACH_TASK (task)
        if (task->state == TASK_WAITING)
            visit("waits", 0, task->waits_at);
}

static void report_deadlock(void *unused)
{
    (void)unused;
    struct finding finding = {FINDING_DEADLOCK, ACTION_OTHER, main_task.waits_at,
                              .detail = "every task waits, and nothing can wake one"};
    (void)verdict_add(&finding, &(struct backtrace){0});
    port_stop_at_finding();
}

/* No interrupt can wake a task, so only time can. */
static void idle(void)
{
    uint64_t first = NO_DEADLINE;
    EACH_TASK (task)
        if (task->state == TASK_WAITING)
            first = MIN(first, task->deadline);
    if (first == NO_DEADLINE)
        finding_make_room(report_deadlock, NULL);
    uint64_t now = clock_elapsed();
    clock_sleep(first - MIN(first, now));
}

void scheduler_give_way(void)
{
    while (!next_ready())
        idle();
    is_giving_way = true;
    context_switch_soon();
}

bool scheduler_wait(const void *event, uint64_t deadline, site_t site)
{
    current->state = TASK_WAITING;
    current->waits_for = event;
    current->waits_at = task_site(site);
    current->deadline = deadline;
    scheduler_give_way();
    return !current->waits_for;
}

void scheduler_wake(const void *event)
{
    EACH_TASK (task) {
        if (task->state == TASK_WAITING && task->waits_for == event) {
            task->state = TASK_READY;
            task->waits_for = NULL;
        }
    }
}

uint64_t scheduler_deadline(uint64_t microseconds)
{
    return clock_elapsed() + microseconds;
}

static bool can_wait(void)
{
    irq_state is_masked = irq_lock();
    irq_unlock(is_masked);
    return !is_masked && !irq_active();
}

static void sleep_for(uint64_t microseconds)
{
    static const char never; /* an event that nobody wakes for */
    if (can_wait())
        (void)scheduler_wait(&never, scheduler_deadline(microseconds), NO_SITE);
    else
        clock_sleep(microseconds);
}

static void catch_up(void)
{
    if (is_overdue && can_wait()) {
        is_catching_up = true;
        scheduler_give_way();
    }
}

/* ---- Starting */

bool scheduler_is_in_task(void)
{
    return current->port && !irq_active() && core_on_process_stack();
}

static void forget(void)
{
    tasks.scheduler = NULL;
    slice = 0;
    is_overdue = false;
}

static void set_slice(unsigned microseconds)
{
    set_tick(slice = MIN(MAX(microseconds, LEAST_SLICE), LONGEST_SLICE));
}

static void pause(bool is_paused)
{
    if (slice)
        tick_pause(is_paused);
}

void scheduler_start(void)
{
    static const struct scheduler scheduler = {
        .contain_finding = spawn_contain_finding,
        .contain_fault = spawn_contain_fault,
        .explain = transfer_explain,
        .visit_waiters = visit_waiters,
        .list = spawn_list,
        .sleep = sleep_for,
        .catch_up = catch_up,
        .pause = pause,
        .may_use_arena = transfer_may_use_arena,
        .forget_object = ownership_forget,
        .before_object = safepoints_before_object,
        .before_collection = safepoints_await,
    };
    static struct reset_hook hook = {.forget = forget};
    main_task = (struct cordon_task){&main_task};
    current = &main_task;
    tasks.scheduler = &scheduler;
    runtime_on_reset(&hook);
    ownership_start();
}

void scheduler_stop(void)
{
    deeds_drop_all();
    task_forget_all();
}

void scheduler_enter(void)
{
    if (!can_wait())
        verdict_refuse("tasks and channels cannot be used in a handler, or with interrupts masked");
    if (tasks.scheduler)
        return;
    scheduler_start();
    retreat_allow();
    set_slice(SETTING(emulated) ? EMULATED_SLICE : SLICE);
}

PUBLIC void cordon_time_slice(unsigned microseconds)
{
    scheduler_enter();
    set_slice(microseconds);
}

PUBLIC void cordon_yield(void)
{
    scheduler_enter();
    scheduler_give_way();
}

PUBLIC void cordon_sleep(unsigned milliseconds)
{
    scheduler_enter();
    sleep_for(milliseconds * 1000ULL);
}
