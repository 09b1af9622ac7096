/* A limit on the stack pointer, for cores that have none. With -p, the compiler has every function
 * call __gnu_mcount_nc once its frame is made, and that compares. */
#pragma once

#include "hal/machine.h"

/* The stack pointers that need no further look. */
extern struct stack_window {
    addr_t start;
    bytes_t size;
} stack_window;

/* What lies on the stack, below the frame of the function that has been entered. */
struct entered {
    addr_t r0_to_r3[4], padding, r7, pc, lr;
};

/* The layer above supplies this, for any other. It runs on the main stack, with interrupts masked,
 * and also before RAM has been cleared. */
void stack_window_left(void *entered);
