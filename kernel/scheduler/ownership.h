/* Which task owns what. A block that main() has allocated, and not sent, has no owner.
 * Each function acts for the running task. */
#pragma once

#include "kernel/scheduler/deeds.h"

/* From now on, each allocation of a task is entered, and counts against its limit. */
void ownership_start(void);

/* Ends the task if it owns more than its limit, or would with `more`. */
void ownership_check_limit(bytes_t more, site_t site);

/* A reset of an arena is not heard of, so until this is called a total may be too high. */
void ownership_recount_arenas(void);

void ownership_inherit(const struct cordon_task *ended);

/* A counted object has gone, with no call of free(). */
void ownership_forget(addr_t start);
