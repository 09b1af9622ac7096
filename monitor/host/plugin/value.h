/* What the model knows of a register or of a word of memory. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "hal/emulator.h"

#define ALL_BITS 0xFFFFFFFFU

#define likely(condition)   __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

enum origin_kind {
    ORIGIN_NONE,

    /* Of unset bits. */
    ORIGIN_BLOCK, /* `place` is the call that allocated it */
    ORIGIN_FRAME, /* only in memory. `place` is an instruction, `detail` the top of its frame */
    ORIGIN_LOCAL, /* the same, but `detail` is the distance below that top; 0 for a register */

    /* Of values that the model has to recognise later. */
    ORIGIN_RETURN_ADDRESS, /* `place` is the caller's own call, `detail` the top of its frame */
    ORIGIN_STACK_POINTER,  /* `place` is the value that the stack pointer had */
    ORIGIN_ENDED_SCOPE,    /* only in memory: not written since its variable's scope ended */
};

enum {
    DETAIL_MASK = (1 << 28) - 1 /* enough of an address to tell places in one RAM apart */
};

struct origin {
    uint32_t place;
    uint32_t detail;
    uint32_t kind;
};

/* A bit that is *undefined* was never set by the program, though the model may know what it
 * happens to be. A value that is *unknown* is one that the model could not compute. */
struct value {
    uint32_t bits;
    uint32_t undefined;
    struct origin origin;
    uint32_t is_unknown;
};

#define UNKNOWN ((struct value){.is_unknown = true})

static inline struct value constant(uint32_t bits)
{
    return (struct value){.bits = bits};
}

/* A result of `a` and `b`. It has the origin of whichever is undefined, or else that of `a`. */
static inline struct value derived(const struct value *a, const struct value *b, uint32_t bits,
                                   uint32_t undefined)
{
    return (struct value){bits, undefined, b->undefined && !a->undefined ? b->origin : a->origin,
                          a->is_unknown | b->is_unknown};
}

/* The bits that are certainly 1, and certainly 0. An unknown value gets the benefit of the doubt:
 * each of its defined bits may be whichever decides a result. */
static inline uint32_t sure_ones(const struct value *value)
{
    return (value->is_unknown ? ALL_BITS : value->bits) & ~value->undefined;
}

static inline uint32_t sure_zeros(const struct value *value)
{
    return (value->is_unknown ? ALL_BITS : ~value->bits) & ~value->undefined;
}

static inline bool is_within(struct emulator_range range, uint32_t address)
{
    return address - range.start < range.end - range.start;
}
