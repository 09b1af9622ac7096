/* A guarded frame, as the compiler lays it out: a header, and then the locals whose address is
 * taken, each with a gap. It lies on the stack, or in a slot of fake_frames.c. */
#pragma once

#include "heap/shadow/shadow.h"

enum {
    FRAME_LIVE = 0x41B58AB3,
    FRAME_RETIRED = 0x45E0360E, /* only in a slot */
    FRAME_ALIGN = 32,
};

struct frame {
    unsigned magic;
    addr_t description, function;
    /* The compiler leaves these unused. */
    addr_t stack; /* in a slot: its function's stack pointer */
    unsigned spare;
};

static inline struct frame *frame_at(addr_t address)
{
    return pointer_to(address);
}

struct local {
    addr_t start;
    bytes_t size;
    const char *name; /* not terminated */
    unsigned name_length;
};

/* Reads the locals of the frame at `frame`. `*text` starts as the result of frame_locals(), and
 * the answer is false at its end. */
const char *frame_locals(addr_t description);
bool frame_next_local(addr_t frame, const char **text, struct local *local);
