/* Use after return. The stack is reused at once, so a function's guarded frame is given a slot in
 * `mem`'s pages instead, which stays poisoned after the return until its turn comes again.
 * Every call is safe in an interrupt handler. */
#pragma once

#include "heap/shadow/frames.h"

enum {
    FRAME_CLASSES = 11,
    SMALLEST_SLOT = 64, /* each class has slots of twice the size of the one before */
};

/* Starts afresh, after `mem` has. */
void fake_frames_forget(void);

/* An open slot for a frame of `size` bytes, of a function whose stack pointer is `stack`.
 * 0 if none is free, and the function then uses the stack. A caller `is_alone` if no other code can
 * have been stopped for it to run. */
addr_t fake_frames_take(unsigned size_class, bytes_t size, addr_t stack, bool is_alone);

/* Retires the frames of the functions in that part of a stack, which will never return. */
void fake_frames_abandon(struct range stack);

/* The slot that `address` lies in, or 0. */
addr_t fake_frames_find(addr_t address);
