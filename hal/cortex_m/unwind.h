/* One step up the stack, by the compiler's tables (Arm's "Exception Handling ABI"). */
#pragma once

#include "hal/cortex_m/core.h"

/* The table entry of the function that holds `pc`; NULL for code without one, such as libc. */
const unsigned *unwind_entry(addr_t pc);

/* Turns `registers` into the caller's. False if that would read outside RAM. */
bool unwind_step(const unsigned *entry, struct registers *registers);
