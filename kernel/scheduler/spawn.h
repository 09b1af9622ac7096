/* A task's life: spawned, perhaps restarted, ended and joined. */
#pragma once

#include "kernel/scheduler/scheduler.h"

/* Ends the running task, frees all that it owns, and restarts it if it may be. */
_Noreturn void spawn_kill(int reason, site_t site);

/* Where a task's diversion has its first frame. */
addr_t spawn_stack_top(struct cordon_task *task);

/* These serve in struct scheduler. */
bool spawn_contain_finding(void);
void spawn_contain_fault(void);
void spawn_list(void);
