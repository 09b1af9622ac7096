/* What differs between a board, where Cordon is the whole system, and firmware that links it.
 * board/system.c and firmware.c each supply all of this, and one of them is linked. */
#pragma once

#include "hal/cortex_m/core.h"
#include "heap/finding.h"
#include "kernel/report/backtrace.h"

/* Before the first says yes, nothing is a finding. The others start the guards if that has not
 * happened yet; the last ends the run if it cannot. */
bool port_is_checking(void);
bool port_try_to_start(void);
void port_ensure_started(void);

/* Whether the main stack, at `sp`, has grown down into the variables below it. Never on a board,
 * whose stack is lowest; nor once port_allow_other_stacks() says that `sp` may be a task's. */
bool port_stack_has_overrun(addr_t sp);
void port_allow_other_stacks(void);

/* Whether standard output is Cordon's console, which is never buffered. */
bool port_owns_console(void);

/* Called before a finding's text is printed. */
void port_announce_finding(const struct finding *finding, const struct backtrace *backtrace);

/* Ends the run, after a finding that the running code has just raised. */
_Noreturn void port_stop_at_finding(void);

/* Ends a report that has addresses, with whatever ties those to this image. */
void port_name_image(void);

/* Called for a SysTick that nothing serves. Returns unless that was the fuse. */
void port_check_fuse(const struct trap *trap);
