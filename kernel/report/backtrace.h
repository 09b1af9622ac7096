/* The program's own frames, innermost first. Those of Cordon and libc are left out. */
#pragma once

#include "hal/cortex_m/core.h"
#include "heap/block.h"

enum {
    MOST_FRAMES = 16
};

struct backtrace {
    unsigned count;
    site_t frames[MOST_FRAMES];
};

/* Of the call from `site` that is now running. A monitor command has just itself. */
void backtrace_of_call(struct backtrace *backtrace, site_t site);

/* Of code that was stopped with these registers. */
void backtrace_of_trap(struct backtrace *backtrace, const struct registers *registers);

/* The same when the stack ran out, and took pc and lr with it. */
void backtrace_of_overflow(struct backtrace *backtrace, const struct registers *registers);

/* For a heap that is to keep more than one frame. */
caller_finder *backtrace_caller_finder(void);
