/* The task port: all that Cordon knows of a scheduler. */
#pragma once

#include "kernel/include/cordon.h"

#define TASK_UNKNOWN ((const void *)1)

/* Who is running: NULL without a scheduler, and TASK_UNKNOWN under one that does not say. */
static inline const void *task_current(void)
{
    return cordon_current_task();
}
