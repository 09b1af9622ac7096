/* What differs between a board, where Cordon is the whole system, and firmware that links it.
 * board/ and firmware/ each supply all of this, and one of them is linked. */
#pragma once

#include "hal/cortex_m/core.h"
#include "heap/finding.h"
#include "kernel/report/backtrace.h"

/* Until this says yes, nothing is a finding. */
bool port_is_checking(void);

/* Starts the guards if that has not happened yet. False if they cannot be started. */
bool port_try_to_start(void);

/* The same, but a failure ends the run. */
void port_ensure_started(void);

/* Whether the main stack, at `sp`, has grown down into the variables below it. Never on a board,
 * whose stack is lowest; nor once port_allow_other_stacks() says that `sp` may be a task's. */
bool port_stack_has_overrun(addr_t sp);
void port_allow_other_stacks(void);

/* Whether standard output is Cordon's console, which is never buffered. */
bool port_owns_console(void);

/* The `cordon` command has attached, and asks for one. */
void port_start_timeline(void);

/* Called before a finding's text is printed. */
void port_announce_finding(const struct finding *finding, const struct backtrace *backtrace);

/* Ends the run, after a finding that the running code has just raised. */
_Noreturn void port_stop_at_finding(void);

/* Ends the run if the port knows why the trap came, as when the limit on instructions is reached.
 */
void port_check_trap(const struct trap *trap);

/* Where a timer cannot end a run, the `cordon` command sets this and raises an NMI. */
PUBLIC extern volatile bool cordon_fuse_request;

/* Around a wait for the `cordon` command, which is no part of the run. */
void port_pause(void);
void port_resume(void);
