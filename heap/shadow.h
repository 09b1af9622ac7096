/* The shadow: one byte for each 8-byte granule of RAM.
 *
 * 0 means that the whole granule may be used, 1 to 7 that only its first so many bytes may, and
 * anything else names the reason why none may. */
#pragma once

#include "hal/layout.h"

enum {
    GRANULE = 8,
    NULL_PAGE = 256,
};

enum shadow_code {
    SHADOW_OPEN = 0,

    /* The compiler writes these. */
    SHADOW_FRAME_START = 0xF1,
    SHADOW_FRAME_GAP = 0xF2,
    SHADOW_FRAME_END = 0xF3,
    SHADOW_OUT_OF_SCOPE = 0xF8,

    SHADOW_ALLOCA_BEFORE = 0xF4,
    SHADOW_ALLOCA_AFTER = 0xF5,
    SHADOW_GLOBAL_GAP = 0xF9,
    SHADOW_RESERVED = 0xFE,   /* Cordon's own memory */
    SHADOW_NULL_ALIAS = 0xFF, /* the start of RAM, onto which a hook masks the null page */

    SHADOW_RED_ZONE = 0xE0, /* between blocks, or never handed out */
    SHADOW_HEADER = 0xE1,   /* a guarded block starts, or once started, after this granule */
    SHADOW_FREED = 0xE2,    /* handed out once, and no longer */
    SHADOW_SPAN = 0xE3,     /* a struct span starts here */
    SHADOW_OBJECT = 0xE4,   /* an object starts after this granule, which ends with its span */
    SHADOW_COUNTED = 0xE5,  /* the header of a `refcount` object */
    SHADOW_TRACED = 0xE6,   /* the header of a `gc` object */
    SHADOW_REACHED = 0xE7,  /* only during a leak scan */
};

extern char cordon_shadow_offset[];

/* `address` must be in RAM. */
HOT uint8_t *shadow_of(addr_t address)
{
    return (uint8_t *)((uintptr_t)cordon_shadow_offset + address / GRANULE);
}

static inline bool shadow_is_poison(uint8_t code)
{
    return (int8_t)code < 0;
}

static inline bool shadow_is_heap_poison(uint8_t code)
{
    return code >= SHADOW_RED_ZONE && code <= SHADOW_REACHED;
}

static inline bool shadow_is_stack_poison(uint8_t code)
{
    return code >= SHADOW_FRAME_START && code <= SHADOW_OUT_OF_SCOPE;
}

/* Whether `start` is 8-aligned, in RAM, and follows a granule marked `code`. */
static inline bool shadow_marks(addr_t start, enum shadow_code code)
{
    return start % GRANULE == 0 && range_holds(layout_ram(), start - GRANULE) &&
           *shadow_of(start - GRANULE) == code;
}

/* Writes `count` shadow bytes, at least one: `code`, but `last` in the last. For short runs. */
HOT void shadow_fill(uint8_t *shadow, unsigned count, uint8_t code, uint8_t last)
{
    uint8_t *final = shadow + count - 1;
#if defined(__ARM_FEATURE_UNALIGNED) || !defined(__arm__)
    if (count <= 4) {
        shadow[0] = code;
        shadow[(count - 1) / 2] = code;
        shadow[count / 2] = code;
    } else {
        uint8_t *last_word = final - 4;
        UNALIGNED_WORD(last_word) = code * 0x01010101U;
        for (; shadow < last_word; shadow += 4) {
            UNALIGNED_WORD(shadow) = code * 0x01010101U;
            __asm__(""); /* or the compiler turns the loop into a call of memset */
        }
    }
#else
    for (; shadow < final; shadow++) {
        *shadow = code;
        __asm__("");
    }
#endif
    *final = last;
}

/* In both, `start` is a multiple of 8. Poison covers a last partial granule whole. */
void shadow_poison(addr_t start, bytes_t size, enum shadow_code code);
void shadow_open(addr_t start, bytes_t size);

/* The first byte of a range in RAM that may not be used, or its end. */
addr_t shadow_first_bad(addr_t start, addr_t end);

/* The nearest granule marked `code` at or below `from`, down to `floor`; 0 if there is none. */
addr_t shadow_find_below(addr_t from, addr_t floor, enum shadow_code code);

/* The first granule marked `code` from `from`, a multiple of 8, up to `end`; 0 if there is none. */
addr_t shadow_find_above(addr_t from, addr_t end, enum shadow_code code);
