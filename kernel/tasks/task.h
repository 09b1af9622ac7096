/* The task port: all that Cordon knows of a scheduler. A task is known by its stack. The scheduler
 * may say which one runs; if it does not, the stack pointer does. */
#pragma once

#include "heap/site.h"
#include "kernel/include/cordon.h"

struct task {
    struct task *next;
    struct range stack;     /* empty once the task has ended */
    const void *handle;     /* the scheduler's own, or NULL */
    const addr_t *saved_sp; /* where the scheduler keeps that between turns, or NULL */
    site_t caller;          /* of the scheduler's function that it is in, or none */
    uint8_t number;         /* for sites */
    uint8_t silenced;       /* how deep it is in cordon_suppress_begin() */
    bool is_ending;         /* it has deleted itself, and is still running */
    char name[24];
};

struct finding;

/* What Cordon's own scheduler adds. */
struct scheduler {
    /* A finding will not end the run. True if it ends the running task, once interrupts allow. */
    bool (*contain_finding)(void);
    /* After a fault. If that was a task's, it ends, and this does not return. */
    void (*contain_fault)(void);
    void (*explain)(struct finding *finding);
    void (*sleep)(uint64_t microseconds);
    void (*list)(void);
};

extern struct tasks {
    const struct scheduler *scheduler; /* NULL until that has a task or a channel */
    struct task *all;
    struct task *announced; /* the running one, if the scheduler says */
    bool has_lent_main_stack;
} tasks;

/* NULL in an interrupt handler, and outside every task. */
struct task *task_running(void);

/* The live task whose stack holds `address`, or NULL. */
struct task *task_at(addr_t address);

/* The site, as one of the running task. */
site_t task_site(site_t site);

/* The name of the task that was at a site, even if that has ended; or NULL. */
const char *task_name_at(site_t site);

/* For a leak scan: the lowest unused part of a task's stack that ends after `address`, if any. */
struct range task_unused_stack(addr_t address);

#define TASK_UNKNOWN ((const void *)1)

/* Who is running: NULL without a scheduler, and TASK_UNKNOWN under one that does not say. */
static inline const void *task_current(void)
{
    return cordon_current_task();
}
