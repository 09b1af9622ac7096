/* What a scheduler tells Cordon. Each call is safe in an interrupt handler. */
#pragma once

#include "kernel/tasks/task.h"

/* If it is not, the run ends, unless the firmware was built without guards round its locals. */
bool task_stack_is_shadowed(struct range stack);

/* Takes away the guards that an earlier task has left on a stack. */
void task_clean_stack(struct range stack);

/* Enters a task, and ends any other on that stack. NULL if there is no room for its record. */
struct task *task_begin(struct range stack, const char *name);

/* From now on this task is the one that runs. NULL if that is not known. */
void task_announce(struct task *task);

/* Forgets what it was in the middle of. */
void task_abandon_work(struct task *task);

/* It will never run again. */
void task_end(struct task *task);

/* Gives back the records of all tasks, which must have ended. Sites no longer name them. */
void task_forget_all(void);
