/* Cordon's own scheduler: round robin, and pre-emptive.
 *
 * A task is never pre-empted inside Cordon or libc. So, as in a kernel that is not
 * pre-emptive itself, nothing in this folder needs a lock against another task, and neither does
 * stdio. */
#pragma once

#include "kernel/tasks/task.h"

#define NO_DEADLINE UINT64_MAX

struct cordon_task {
    struct cordon_task *next; /* a ring, which main() is in too */
    enum {
        TASK_READY,
        TASK_WAITING,
        TASK_ENDED,
    } state;
    addr_t saved; /* its stack pointer, between turns */
    /* Its next turn starts here: below `saved`, or else on an empty stack. */
    void (*diversion)(void);
    int saved_errno;
    bool was_interrupted; /* its last turn was ended by the tick */
    bool uses_collector, awaits_safepoints;

    const void *waits_for;
    site_t waits_at;
    uint64_t deadline;

    struct task *port; /* NULL for main(), which has none of what follows either */
    struct range pages;
    int (*body)(void *argument);
    void *argument;
    bytes_t limit, owned;
    bytes_t collected; /* the part of `owned` that is the collector's, garbage included */
    unsigned restarts;
    struct cordon_outcome outcome;
};

extern struct cordon_task main_task, *current;

/* Starts the scheduler if need be. Ends the run if the caller is one that cannot wait. */
void scheduler_enter(void);

/* For a lab: starts it with no tick, and stops it once every task has been joined. */
void scheduler_start(void);
void scheduler_stop(void);

/* Whether this is a spawned task's own code, and not main(), a handler or the monitor. */
bool scheduler_is_in_task(void);

/* Waits until scheduler_wake() names `event`. False if the deadline has come instead. */
bool scheduler_wait(const void *event, uint64_t deadline, site_t site);
void scheduler_wake(const void *event);

/* Lets the others run. It returns once the caller is ready again, and has had its turn. */
void scheduler_give_way(void);

uint64_t scheduler_deadline(uint64_t microseconds);

static inline void scheduler_set_collected(struct cordon_task *task, bytes_t bytes)
{
    task->owned += bytes - task->collected;
    task->collected = bytes;
}

#define EACH_TASK(task)                                                                            \
    for (struct cordon_task * (task) = &main_task; (task);                                         \
         (task) = (task)->next == &main_task ? NULL : (task)->next)
