/* Call stacks. Each distinct one has a number, so that an origin can hold a whole backtrace. */
#pragma once

#include "monitor/host/plugin/value.h"

enum {
    NO_CALL = 0 /* the empty stack, on which a handler or a task starts */
};

void calls_reset(void);

/* The stack of a call from `caller` that will return to `site`. A site that is on the stack already
 * gives that earlier call, so recursion makes no new stacks. */
uint32_t calls_enter(uint32_t caller, uint32_t site);

/* The same stack as `call`, but with uses ignored, in it and in all that it calls. */
uint32_t calls_ignoring(uint32_t call);
bool calls_ignores(uint32_t call);

/* The sites on the stack that lie in `program`. */
struct emulator_stack calls_frames(uint32_t call, struct emulator_range program);

/* True the first time that it is asked about `call` during a run. */
bool calls_claim(uint32_t call, uint32_t run);
