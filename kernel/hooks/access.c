/* What the compiler calls before each load and store.
 *
 * A hook returns if the shadow says "plainly fine", and leaves all else to check_access. */
#include "kernel/hooks/access.h"

#include "heap/shadow/check_access.h"
#include "heap/shadow/globals.h"

/* For a slow path that its caller calls last, and in which CALLER means that caller's caller. A
 * tail call spares the fast path a frame. Thumb-1 has none, so there the function is inlined. */
#if __ARM_ARCH_ISA_THUMB == 2
#define TAIL_CALLED static __attribute__((noinline))
#else
#define TAIL_CALLED static inline __attribute__((always_inline))
#endif

/* Two shadow bytes at once also cover an access that straddles granules. A core without unaligned
 * loads faults on such an access, unless it is one of 8 bytes. */
static inline __attribute__((always_inline)) unsigned load_shadow(const uint8_t *shadow,
                                                                  bytes_t size)
{
    if (HAS_UNALIGNED_ACCESS)
        return size == 1 ? (unsigned)(int8_t)*shadow : UNALIGNED_HALF(shadow);
    return size <= 4 ? *shadow : shadow[0] | shadow[1] << 8;
}

/* An access that ends within the usable part of its own granule is fine too. Most often that
 * granule is open, the access is aligned, and only the next granule was poisoned. */
static inline __attribute__((always_inline)) bool fits_granule(addr_t address, bytes_t size,
                                                               unsigned codes)
{
    /* NOLINTNEXTLINE(bugprone-signed-char-misuse,cert-str34-c): poison is meant to be negative */
    int code = (int8_t)codes;
    /* The shift leaves only the bits that are 0 in an aligned address. */
    if (size > 1 && likely(!(code | address << (32 - __builtin_ctz(MAX(size, 2))))))
        return true;
    return (int)(address % GRANULE + size) <= code;
}

/* The name that -fno-sanitize-recover gives a hook. */
#define WITHOUT_RECOVERY(name, ...)                                                                \
    PUBLIC void __asan_##name(__VA_ARGS__) __attribute__((alias("__asan_" #name "_noabort")));

#define HOOK(verb, size, action)                                                                   \
    TAIL_CALLED void ask_##verb##size(addr_t address)                                              \
    {                                                                                              \
        (void)check_access_at(address, size, action, CALLER);                                      \
    }                                                                                              \
    TAIL_CALLED void below_##verb##size(addr_t address)                                            \
    {                                                                                              \
        if (!constants_plainly_allow(address, size))                                               \
            ask_##verb##size(address);                                                             \
    }                                                                                              \
    PUBLIC void __asan_##verb##size##_noabort(addr_t address)                                      \
    {                                                                                              \
        unsigned index = shadow_index(address), codes = load_shadow(cordon_shadow + index, size);  \
        if (likely(!codes))                                                                        \
            return;                                                                                \
        if (!index && (action) == ACTION_READ && !FOR_SIZE)                                        \
            below_##verb##size(address);                                                           \
        else if (unlikely(!fits_granule(address, size, codes)))                                    \
            ask_##verb##size(address);                                                             \
    }                                                                                              \
    WITHOUT_RECOVERY(verb##size, addr_t address)

/* The `report` hooks are called when a check that the compiler made inline has failed. */
#define SLOW_HOOK(name, size, action, ...)                                                         \
    PUBLIC void __asan_##name##_noabort(addr_t address, ##__VA_ARGS__)                             \
    {                                                                                              \
        (void)check_access_at(address, size, action, CALLER);                                      \
    }                                                                                              \
    WITHOUT_RECOVERY(name, addr_t address, ##__VA_ARGS__)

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

bool is_load_hook(addr_t function)
{
    void (*code)(addr_t) = (void (*)(addr_t))(uintptr_t)(function | 1);
    return code == __asan_load1_noabort || code == __asan_load2_noabort ||
           code == __asan_load4_noabort || code == __asan_load8_noabort;
}
