/* What the compiler calls before each load and store.
 *
 * A hook masks the address into the shadow and returns if that says "plainly fine". It does not
 * ask whether the address is in RAM at all: one that is not either passes, as it should, or lands
 * on poison and is sorted out by check_access. The null page always lands on poison. */
#include "heap/check_access.h"

extern const uint8_t cordon_shadow[];
extern const char cordon_shadow_mask[];

HOT const uint8_t *masked_shadow(addr_t address)
{
#ifdef CORDON_RAM_BITS /* on a board, one instruction extracts the granule */
    return cordon_shadow + (address << (32 - CORDON_RAM_BITS) >> (35 - CORDON_RAM_BITS));
#else
    return cordon_shadow + (address / GRANULE & address_of(cordon_shadow_mask));
#endif
}

/* Two shadow bytes at once also cover an access that straddles granules. A core without unaligned
 * loads faults on such an access, unless it is one of 8 bytes. */
static inline __attribute__((always_inline)) unsigned load_shadow(addr_t address, bytes_t size)
{
    const uint8_t *shadow = masked_shadow(address);
#ifdef __ARM_FEATURE_UNALIGNED
    struct __attribute__((packed)) pair {
        uint16_t bytes;
    };
    return size == 1 ? *shadow : ((const struct pair *)shadow)->bytes;
#else
    return size <= 4 ? *shadow : shadow[0] | shadow[1] << 8;
#endif
}

/* An access that ends within the usable part of its own granule is fine too. */
static inline __attribute__((always_inline)) bool fits_granule(addr_t address, bytes_t size,
                                                               int8_t code)
{
    int end = (int)(address % GRANULE + size);
    return end <= code || (size > 1 && code == SHADOW_OPEN && end <= GRANULE);
}

#define HOOK(verb, size, action)                                                                   \
    static __attribute__((noinline)) void ask_##verb##size(addr_t address)                         \
    {                                                                                              \
        (void)check_access_at(address, size, action, CALLER);                                      \
    }                                                                                              \
    PUBLIC void __asan_##verb##size##_noabort(addr_t address)                                      \
    {                                                                                              \
        unsigned codes = load_shadow(address, size);                                               \
        if (unlikely(codes) && unlikely(!fits_granule(address, size, (int8_t)codes)))              \
            ASK(verb, size, action);                                                               \
    }

/* A tail call keeps the caller in lr, and spares the hook a frame. Armv6-M has none. */
#if __ARM_ARCH_ISA_THUMB == 2
#define ASK(verb, size, action) ask_##verb##size(address)
#else
#define ASK(verb, size, action) (void)check_access_at(address, size, action, CALLER)
#pragma GCC diagnostic ignored "-Wunused-function"
#endif

/* The `report` hooks are called when a check that the compiler made inline has failed. */
#define SLOW_HOOK(name, size, action, ...)                                                         \
    PUBLIC void __asan_##name##_noabort(addr_t address, ##__VA_ARGS__)                             \
    {                                                                                              \
        (void)check_access_at(address, size, action, CALLER);                                      \
    }

#define HOOKS(verb, action)                                                                        \
    HOOK(verb, 1, action)                                                                          \
    HOOK(verb, 2, action)                                                                          \
    HOOK(verb, 4, action)                                                                          \
    HOOK(verb, 8, action)                                                                          \
    SLOW_HOOK(verb##16, 16, action)                                                                \
    SLOW_HOOK(verb##N, size, action, bytes_t size)                                                 \
    SLOW_HOOK(report_##verb##1, 1, action)                                                         \
    SLOW_HOOK(report_##verb##2, 2, action)                                                         \
    SLOW_HOOK(report_##verb##4, 4, action)                                                         \
    SLOW_HOOK(report_##verb##8, 8, action)                                                         \
    SLOW_HOOK(report_##verb##16, 16, action)                                                       \
    SLOW_HOOK(report_##verb##_n, size, action, bytes_t size)

HOOKS(load, ACTION_READ)
HOOKS(store, ACTION_WRITE)
