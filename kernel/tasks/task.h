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
    uint8_t statics;        /* of C++, that it is in the middle of initialising */
    void *exceptions[3];    /* what C++ keeps for each thread */
    char name[24];
};

struct finding;
struct manager;

/* What Cordon's own scheduler adds. */
struct scheduler {
    /* A finding will not end the run. True if it ends the running task, once interrupts allow. */
    bool (*contain_finding)(void);
    /* After a fault. If that was a task's, it ends, and this does not return. */
    void (*contain_fault)(void);
    void (*explain)(struct finding *finding);
    void (*visit_waiters)(void (*visit)(const char *role, unsigned index, site_t site));
    void (*list)(void);

    void (*sleep)(uint64_t microseconds);
    void (*catch_up)(void);        /* ends the turn, if a tick has found it inside libc */
    void (*pause)(bool is_paused); /* its tick, while the host is waited for */

    bool (*may_use_arena)(struct manager *arena, site_t site); /* a finding if it is in a channel */
    void (*forget_object)(addr_t start);                       /* a count has reached zero */
    void (*before_object)(bytes_t size, bytes_t in_use, site_t site); /* of the collector's */
    void (*before_collection)(void);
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
