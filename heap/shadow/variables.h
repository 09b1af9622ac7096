/* Guards around a program's variables. */
#pragma once

#include "heap/finding.h"
#include "heap/shadow/shadow.h"

/* The compiler's description of one global, which it has padded with a gap. */
struct global {
    addr_t start;
    bytes_t size, size_with_gap;
    addr_t name;
    addr_t unused[4];
};

/* Poisons the gap after a global in RAM. */
void variable_guard_global(const struct global *global);

/* Poisons both sides of an alloca() or a variable-length array; the compiler left room. */
void variable_guard_alloca(addr_t start, bytes_t size);

/* A function's epilogue clears only the poison that its prologue wrote. So when a manager is lent
 * a local array, the frame is stamped; poison in a frame without the stamp is left over. */
void variable_lend(addr_t start);
bool variable_is_left_over(addr_t address);

/* Opens what abandoned frames left poisoned, from `sp` up to the end of that stack. */
void variable_forget_frames(addr_t sp);

/* Whether `address` is on the main stack. */
bool variable_is_local(addr_t address);

/* The nearest guarded frame's header at or below `address`, or the gap before an alloca(); 0 if
 * there is neither. */
addr_t variable_frame_below(addr_t address);
