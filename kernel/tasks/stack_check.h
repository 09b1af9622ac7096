/* Catches a stack overflow as a function is entered, before its frame is used. */
#pragma once

#include "kernel/tasks/task.h"

/* The stacks have changed, so the next call looks for its own. */
void stack_check_start_over(void);

/* This task, or an unknown one, is about to run. */
void stack_check_follow(const struct task *task);
