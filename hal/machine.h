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

#define likely(condition)   __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
/* A precondition. The host's tests check it; on the target it costs nothing. */
#ifdef __arm__
#define ASSERT(condition) ((void)0)
#else
#include <assert.h>
#define ASSERT(condition) assert(condition)
#endif

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b)    ((a) < (b) ? (a) : (b))
#define MAX(a, b)    ((a) > (b) ? (a) : (b))

#define WORD(address) (*(unsigned *)pointer_to(address))

/* Whether one instruction can load or store at any address. The host's tests try both. */
#ifndef HAS_UNALIGNED_ACCESS
#ifdef __ARM_FEATURE_UNALIGNED
#define HAS_UNALIGNED_ACCESS 1
#else
#define HAS_UNALIGNED_ACCESS 0
#endif
#endif

typedef unsigned __attribute__((aligned(1))) unaligned_word;
typedef uint16_t __attribute__((aligned(1))) unaligned_half;

#define UNALIGNED_WORD(pointer) (*(unaligned_word *)(pointer))
#define UNALIGNED_HALF(pointer) (*(unaligned_half *)(pointer))

/* The structure that has `pointer` as its `member`. */
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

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
    __asm__("" : "+r"(symbol));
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

static inline unsigned rotate_right(unsigned value, unsigned bits)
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
