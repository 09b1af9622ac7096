/* Running a program on a board, where Cordon is the whole system. */
#pragma once

#include "hal/cortex_m/core.h"
#include "hal/emulator.h"

#include "kernel/report/heap_reports.h"

/* Starts the guards afresh, with an empty heap. */
void system_reset(void);

/* Tells whoever listens how the run has ended. */
void system_announce_end(int status);

/* A source for console_read() that waits. The fuse does not burn meanwhile. */
int system_wait_for_byte(void);

/* Runs the constructors and main(), then exits. */
PUBLIC _Noreturn void cordon_run_program(int argc, char **argv);

/* Calls what atexit() has been given, newest first. */
void run_exit_handlers(int status);

/* From now on, the default heap's calls are sent to the `cordon` command. */
void record_start(void);

/* Starts the fuse anew, if the image has one. */
void fuse_light(void);

/* Ends the run, which has reached its limit on instructions, with a look at its heap. */
_Noreturn void fuse_blow(const struct trap *trap);
