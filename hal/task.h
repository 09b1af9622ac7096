/* The optional `task` capability: switching between stacks, and a tick that asks for a switch.
 * It needs `time` too. A task is known here only by its saved stack pointer. */
#pragma once

#include "hal/machine.h"

#ifndef CORDON_HAS_TASK
#error "this board lacks the 'task' capability"
#endif

/* From now on a switch is asked for after every so many microseconds. Where the core's own timer
 * serves, `megahertz` is its rate. */
void tick_start(unsigned microseconds, unsigned megahertz);

/* The time between a pause and its end is no part of a slice. */
void tick_pause(bool is_paused);

/* The switch happens as soon as interrupts are not masked, and no handler runs. */
void context_switch_soon(void);

/* The layer above supplies this: it is given the stopped task, and returns the one to go on. */
addr_t context_choose(addr_t saved);

/* Only from within that. A new task below `top`, which starts at `entry` and must not return. */
addr_t context_make(addr_t top, void (*entry)(void), addr_t any_saved);

/* After a fault, with interrupts masked: puts the main stack back to where main() was saved, and
 * has the running task go on at `entry`, below `top`. */
_Noreturn void context_recover(addr_t main_saved, addr_t top, void (*entry)(void));

/* Where a task was stopped. */
addr_t context_place(addr_t saved);
