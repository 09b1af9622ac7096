/* Addresses, sizes and the few compiler words that every layer uses.
 *
 * The machine has 32-bit addresses. They are kept as integers, so the same code runs in a
 * 64-bit host test that maps its RAM low. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef unsigned addr_t;
typedef unsigned bytes_t;
_Static_assert(sizeof(addr_t) == 4, "addresses are 32 bits wide");

/* The build prefixes every symbol not marked PUBLIC, so none collides with a program's. */
#define PUBLIC __attribute__((visibility("default")))
#define WEAK   __attribute__((weak))
#define COLD   __attribute__((cold, noinline))

#ifdef __OPTIMIZE_SIZE__
#define FOR_SIZE 1
#define HOT      static inline
#else
#define FOR_SIZE 0
#define HOT      static inline __attribute__((always_inline))
#endif

/* The compact library, for a Cortex-M0 with little flash, leaves out what only adds detail to a
 * report or speed to a call. docs/firmware.md has the list. */
#ifndef COMPACT
#define COMPACT 0
#endif

/* For a struct's large member. Thumb-2 indexes it fastest at the front; Thumb-1 reaches only the
 * first 128 bytes of a struct in one instruction, so there it goes to the back. */
#if __ARM_ARCH_ISA_THUMB == 1
#define AT_FRONT(member)
#define OR_AT_BACK(member) member;
#else
#define AT_FRONT(member) member;
#define OR_AT_BACK(member)
#endif

#define likely(condition)   __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
/* Hides where a value came from, so that the optimiser keeps it and does not derive it anew. */
#define OPAQUE(variable) __asm__("" : "+r"(variable))

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b)    ((a) < (b) ? (a) : (b))
#define MAX(a, b)    ((a) > (b) ? (a) : (b))

#define WORD(address) (*(unsigned *)pointer_to(address))

/* Where the core allows it, these are single accesses at any address. */
#ifdef __ARM_FEATURE_UNALIGNED
#define UNALIGNED_WORD(pointer) (*(volatile unsigned *)(pointer))
#define UNALIGNED_HALF(pointer) (*(uint16_t *)(pointer))
#else
union __attribute__((packed)) unaligned {
    unsigned word;
};
#define UNALIGNED_WORD(pointer) (((union unaligned *)(pointer))->word)
#define UNALIGNED_HALF(pointer)                                                                    \
    (((struct __attribute__((packed)) { uint16_t half; } *)(pointer))->half)
#endif

static inline void *pointer_to(addr_t address)
{
    return (void *)(uintptr_t)address;
}

static inline addr_t address_of(const volatile void *pointer)
{
    return (addr_t)(uintptr_t)pointer;
}

/* The number that the linker gave a symbol. C assumes that no symbol is 0; this hides it. */
static inline unsigned linker_value(const char *symbol)
{
    OPAQUE(symbol);
    return address_of(symbol);
}

/* `alignment` is a power of two. */
static inline unsigned round_up(unsigned value, unsigned alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline unsigned round_down(unsigned value, unsigned alignment)
{
    return value & ~(alignment - 1);
}

/* Bits that leave at the bottom come back at the top. So a misaligned offset becomes huge. */
static inline __attribute__((always_inline)) unsigned turn_right(unsigned value, unsigned bits)
{
    return value >> bits | value << (32 - bits);
}

struct range {
    addr_t start, end;
};

static inline bool range_holds(struct range range, addr_t address)
{
    return address - range.start < range.end - range.start;
}
