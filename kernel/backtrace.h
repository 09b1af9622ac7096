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

/* The `depth` callers of `site`, padded with zeros. */
void backtrace_callers(site_t site, site_t *callers, unsigned depth);

/* The function that the BL instruction before `site` calls, or 0 if there is no such one. */
addr_t backtrace_callee(site_t site);
