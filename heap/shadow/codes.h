/* What a byte of the shadow says about its granule, which is 8 bytes of RAM.
 *
 * 0 means that the whole granule may be used, 1 to 7 that only its first so many bytes may, and
 * anything else names the reason why none may. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    GRANULE = 8
};

enum shadow_code {
    SHADOW_OPEN = 0,
    SHADOW_SEEN = GRANULE, /* open too; only during a leak scan */

    /* The compiler writes these. */
    SHADOW_FRAME_START = 0xF1,
    SHADOW_FRAME_GAP = 0xF2,
    SHADOW_FRAME_END = 0xF3,
    SHADOW_RETURNED = 0xF5,
    SHADOW_OUT_OF_SCOPE = 0xF8,

    SHADOW_ALLOCA_BEFORE = 0xF4,
    SHADOW_ALLOCA_AFTER = 0xF6,
    SHADOW_GLOBAL_GAP = 0xF9,
    SHADOW_SENT = 0xFA,       /* in a channel */
    SHADOW_ABOVE = 0xFB,      /* usable, but what lies above RAM has its hooks look here */
    SHADOW_CONTAINER = 0xFC,  /* between a vector's size and its capacity */
    SHADOW_ON_REQUEST = 0xFD, /* by __asan_poison_memory_region() */
    SHADOW_RESERVED = 0xFE,   /* Cordon's own memory */
    SHADOW_STACK_END = 0xFF,  /* the last bytes of a stack */

    SHADOW_RED_ZONE = 0xE0,  /* between blocks, or never handed out */
    SHADOW_HEADER = 0xE1,    /* a guarded block starts, or once started, after this granule */
    SHADOW_FREED = 0xE2,     /* handed out once, and no longer */
    SHADOW_SPAN = 0xE3,      /* a struct span starts here */
    SHADOW_OBJECT = 0xE4,    /* an object starts after this granule, which ends with its span */
    SHADOW_COUNTED = 0xE5,   /* the header of a `refcount` object */
    SHADOW_COLLECTED = 0xE6, /* the header of a `gc` object */
    SHADOW_POOL = 0xE7,      /* in a program's own pool, and never taken */
    SHADOW_PENDING = 0xE8, /* this and the next only during a leak scan, before a block's header */
    SHADOW_REACHED = 0xE9,
};

static inline bool shadow_is_poison(uint8_t code)
{
    return (int8_t)code < 0;
}

static inline bool shadow_is_heap_poison(uint8_t code)
{
    return code >= SHADOW_RED_ZONE && code <= SHADOW_REACHED;
}

/* The program has closed bytes of its own, which keep what they hold. */
static inline bool shadow_is_annotation(uint8_t code)
{
    return code == SHADOW_CONTAINER || code == SHADOW_ON_REQUEST || code == SHADOW_SENT;
}

static inline bool shadow_is_stack_poison(uint8_t code)
{
    return code >= SHADOW_FRAME_START && code <= SHADOW_OUT_OF_SCOPE;
}
