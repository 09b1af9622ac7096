/* The program's own frames, innermost first. Those of Cordon and libc are left out. */
#pragma once

#include "hal/cortex_m/core.h"
#include "hal/emulator.h"
#include "heap/block.h"

enum {
    MOST_FRAMES = 16,
    MOST_CALLERS = EMULATOR_FRAMES - 1,
};

struct backtrace {
    unsigned count;
    site_t frames[MOST_FRAMES];
};

/* Of the call from `site` that is now running. A monitor command has just itself. */
void backtrace_of_call(struct backtrace *backtrace, site_t site);

/* Of code that was stopped with these registers. */
void backtrace_of_trap(struct backtrace *backtrace, const struct registers *registers);

/* The stack pointer that the caller of that code had; 0 if it cannot be found. */
addr_t backtrace_callers_stack(const struct registers *registers);

/* The same when the stack ran out, and took pc and lr with it. */
void backtrace_of_overflow(struct backtrace *backtrace, const struct registers *registers);

/* Of a stack that the QEMU plugin has given. */
void backtrace_of_stack(struct backtrace *backtrace, const struct emulator_stack *stack);

/* Gives a block that has no callers those that the QEMU plugin knows, and keeps them in `room`. */
void backtrace_add_callers(struct block *block, site_t room[2 * MOST_CALLERS]);

/* For a heap that is to keep more than one frame. */
caller_finder *backtrace_caller_finder(void);
