/* Guards around the variables on a stack. */
#pragma once

#include "heap/finding.h"
#include "heap/shadow/shadow.h"

/* Poisons both sides of an alloca() or a variable-length array; the compiler left room. */
void variable_guard_alloca(addr_t start, bytes_t size);

/* A function's epilogue clears only the poison that its prologue wrote. So when a manager is lent
 * a local array, the frame is stamped; poison in a frame without the stamp is left over. */
void variable_lend(addr_t start);
bool variable_is_left_over(addr_t address);

/* That test, or NULL until something is lent: an image that lends nothing does not link it. */
extern bool (*variable_left_over_test)(addr_t address);

/* The functions in that part of a stack will never return, so their guards are taken away. */
void variable_abandon(struct range stack);

/* Whether the stack poison at `address` was left by a frame that was abandoned unannounced, as by
 * a scheduler or a non-local goto. It is a search, for when the poison has been hit. */
bool variable_is_abandoned(addr_t address);

/* Whether `address` is on the main stack. */
bool variable_is_local(addr_t address);

/* The nearest guarded frame's header at or below `address`, or the gap before an alloca(); 0 if
 * there is neither. */
addr_t variable_frame_below(addr_t address);
