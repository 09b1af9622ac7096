/* Use after return. The stack is reused at once, so a function's guarded frame is given a slot in
 * `mem`'s pages instead, which stays poisoned after the return until its turn comes again.
 * Every call is safe in an interrupt handler. */
#pragma once

#include "hal/emulator.h"
#include "hal/irq.h"
#include "hal/mem.h"
#include "heap/shadow/frames.h"

enum {
    FRAME_CLASSES = 11,
    SMALLEST_SLOT = 64, /* each class has slots of twice the size of the one before */
};

/* The slots of one class, which are taken in turn. It is mapped when it is first needed. */
struct ring {
    struct range slots;
    addr_t next; /* 0 once it is known that there is no room */
    addr_t pages;
};

extern struct rings {
    struct ring of[FRAME_CLASSES];
    struct mem_lender lender;
    bytes_t room;
    unsigned tried; /* a bit for each class */
} * rings;

/* Starts afresh, after `mem` has. */
void fake_frames_forget(void);

/* The two steps of fake_frames_take(), which is inline as some programs do little else. */
HOT addr_t fake_frames_claim_next(struct ring *ring, bytes_t slot_size, addr_t stack)
{
    irq_state state = irq_lock();
    addr_t slot = ring->next;
    ring->next = slot + slot_size < ring->slots.end ? slot + slot_size : ring->slots.start;
    if (likely(slot && frame_at(slot)->magic == FRAME_RETIRED)) {
        frame_at(slot)->magic = FRAME_LIVE;
        frame_at(slot)->stack = stack;
    } else {
        slot = 0;
    }
    irq_unlock(state);
    return slot;
}

addr_t fake_frames_claim_with_care(unsigned size_class, addr_t stack);

/* An open slot for a frame of `size` bytes, of a function whose stack pointer is `stack`.
 * 0 if none is free, and the function then uses the stack. A caller `is_alone` if no other code can
 * have been stopped for it to run. */
HOT addr_t fake_frames_take(unsigned size_class, bytes_t size, addr_t stack, bool is_alone)
{
    addr_t slot = 0;
    if (likely(is_alone && rings))
        slot = fake_frames_claim_next(&rings->of[size_class], SMALLEST_SLOT << size_class, stack);
    if (unlikely(!slot) && !(slot = fake_frames_claim_with_care(size_class, stack)))
        return 0;
    /* A frame is a multiple of 32 bytes, and has at least 64. So its shadow is whole words. */
    volatile unsigned *codes = (unsigned *)shadow_of(slot);
    codes[0] = SHADOW_OPEN;
    codes[1] = SHADOW_OPEN;
    for (unsigned word = 2; size_class && word < size / 32; word++)
        codes[word] = SHADOW_OPEN;
    emulator_ask(EMULATOR_NEW_FRAME, pointer_to(slot), size);
    return slot;
}

/* Retires the frames of the functions in that part of a stack, which will never return. */
void fake_frames_abandon(struct range stack);

/* The slot that `address` lies in, or 0. */
addr_t fake_frames_find(addr_t address);
