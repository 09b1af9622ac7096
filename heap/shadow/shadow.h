/* The shadow: one byte for each granule of RAM. codes.h says what the bytes mean. */
#pragma once

#include "hal/memory_map.h"
#include "heap/shadow/codes.h"

enum {
    LONGEST_INLINE_FILL = 64, /* in granules */
};

extern char cordon_shadow_offset[], cordon_granules[];
extern const uint8_t cordon_shadow[], cordon_shadow_end[];

/* The hooks are compiled with a cheaper way to say this: a board's number, or firmware's shadow. */
#ifndef RAM_START
#define RAM_START layout_ram().start
#endif

/* `address` must be in RAM. */
HOT uint8_t *shadow_of(addr_t address)
{
    return (uint8_t *)((uintptr_t)cordon_shadow_offset + address / GRANULE);
}

/* An index into the shadow, for any address. One below RAM gets 0, whose byte is always poisoned.
 * One above gets some byte, which is poisoned if anything up there needs checking. So "open" can be
 * believed, and costs no test of the address; anything else has to be looked into. */
HOT unsigned shadow_index(addr_t address)
{
#if __ARM_ARCH_ISA_THUMB != 2
    int granule = (int)(address - RAM_START) >> 3, last = (int)address_of(cordon_granules) - 1;
    return likely((unsigned)granule <= (unsigned)last) ? granule : granule < 0 ? 0 : last;
#elif defined CORDON_RAM_BITS
    return __builtin_arm_usat((int)(address - RAM_START) >> 3, CORDON_RAM_BITS - 3);
#else
    /* USAT r3, #bits, r3, ASR #3, spelt out so that the linker can fill in the bits. */
    register addr_t granule __asm__("r3") = address - RAM_START;
    __asm__(".short 0xF3A3, 0x03C0 + cordon_granule_bits" : "+r"(granule));
    return granule;
#endif
}

HOT const uint8_t *shadow_nearest(addr_t address)
{
    return cordon_shadow + shadow_index(address);
}

/* Whether a granule may be used up to and including the byte at `offset`. */
HOT bool shadow_allows(const uint8_t *shadow, unsigned offset)
{
    /* NOLINTNEXTLINE(bugprone-signed-char-misuse,cert-str34-c): poison is meant to be negative */
    int code = (int8_t)*shadow;
    return !code || code > (int)offset;
}

/* Whether `start` is 8-aligned, in RAM, and follows a granule marked `code`. */
static inline bool shadow_marks(addr_t start, enum shadow_code code)
{
    return start % GRANULE == 0 && is_shadowed(start - GRANULE) &&
           *shadow_of(start - GRANULE) == code;
}

void shadow_fill_long(uint8_t *shadow, uint8_t code, unsigned count);

/* Sets `count` bytes of the shadow. Most blocks need a few, which is less work than a call. */
HOT void shadow_fill(uint8_t *shadow, uint8_t code, unsigned count)
{
    if (!HAS_UNALIGNED_ACCESS || FOR_SIZE || unlikely(count > LONGEST_INLINE_FILL)) {
        shadow_fill_long(shadow, code, count);
    } else if (count >= 4) { /* the last word may overlap the one before it */
        uint8_t *last = shadow + count - 4;
        for (; shadow < last; shadow += 4)
            UNALIGNED_WORD(shadow) = code * 0x01010101U;
        UNALIGNED_WORD(last) = code * 0x01010101U;
    } else if (count) {
        shadow[0] = shadow[count / 2] = shadow[count - 1] = code;
    }
}

/* In both, `start` is a multiple of 8. Poison covers a last partial granule whole. */
HOT void shadow_poison(addr_t start, bytes_t size, enum shadow_code code)
{
    shadow_fill(shadow_of(start), code, (size + GRANULE - 1) / GRANULE);
}

HOT void shadow_open(addr_t start, bytes_t size)
{
    uint8_t *shadow = shadow_of(start);
    if (size % GRANULE)
        shadow[size / GRANULE] = size % GRANULE;
    shadow_fill(shadow, SHADOW_OPEN, size / GRANULE);
}

/* The same for bytes at any address, beside others that are to stay as they are. Only the end of a
 * granule can be closed, so the first may close less than it is given, and the second open more. */
void shadow_close_bytes(addr_t start, bytes_t size, enum shadow_code code);
void shadow_open_bytes(addr_t start, bytes_t size);

/* The first byte of a range in RAM that may not be used, or its end. */
addr_t shadow_first_bad(addr_t start, addr_t end);

/* The nearest granule marked `code` at or below `from`, down to `floor`; 0 if there is none. */
addr_t shadow_find_below(addr_t from, addr_t floor, enum shadow_code code);

/* The first granule marked `code` from `from`, a multiple of 8, up to `end`; 0 if there is none. */
addr_t shadow_find_above(addr_t from, addr_t end, enum shadow_code code);
