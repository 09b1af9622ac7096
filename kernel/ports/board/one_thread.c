/* Thread-local variables and atomics, for one thread and its interrupt handlers. */
#include "hal/irq.h"

/* Without one that has a value, the linker would give those that start as zero no room. */
__attribute__((used)) static _Thread_local char anchor = 1;

/* Its callers expect every register but r0 to be kept. */
PUBLIC __attribute__((naked)) void *__aeabi_read_tp(void)
{
    __asm__("ldr r0, =cordon_thread_pointer\n bx lr\n .ltorg");
}

/* The compiler calls these where the core has no instruction: on the M0, and for 8 bytes. The
 * labels keep it from taking them for its own built-in functions. */
#define ATOMIC(result, name, size, ...)                                                            \
    PUBLIC WEAK result name##_##size(__VA_ARGS__) __asm__("__atomic_" #name "_" #size);            \
    result name##_##size(__VA_ARGS__)

#define UPDATE(type, size, name, new_value)                                                        \
    ATOMIC(type, name, size, volatile type place[], type value)                                    \
    {                                                                                              \
        irq_state state = irq_lock();                                                              \
        type old = *place;                                                                         \
        *place = (type)(new_value);                                                                \
        irq_unlock(state);                                                                         \
        return old;                                                                                \
    }

#define ATOMICS(type, size)                                                                        \
    UPDATE(type, size, exchange, value)                                                            \
    UPDATE(type, size, store, value)                                                               \
    UPDATE(type, size, fetch_add, old + value)                                                     \
    UPDATE(type, size, fetch_sub, old - value)                                                     \
    UPDATE(type, size, fetch_and, old &value)                                                      \
    UPDATE(type, size, fetch_or, old | value)                                                      \
    UPDATE(type, size, fetch_xor, old ^ value)                                                     \
    UPDATE(type, size, fetch_nand, ~(old & value))                                                 \
    ATOMIC(type, load, size, const volatile type place[])                                          \
    {                                                                                              \
        irq_state state = irq_lock();                                                              \
        type value = *place;                                                                       \
        irq_unlock(state);                                                                         \
        return value;                                                                              \
    }                                                                                              \
    ATOMIC(bool, compare_exchange, size, volatile type place[], type expected[], type value)       \
    {                                                                                              \
        irq_state state = irq_lock();                                                              \
        bool equal = *place == *expected;                                                          \
        if (equal)                                                                                 \
            *place = value;                                                                        \
        else                                                                                       \
            *expected = *place;                                                                    \
        irq_unlock(state);                                                                         \
        return equal;                                                                              \
    }

ATOMICS(uint8_t, 1)
ATOMICS(uint16_t, 2)
ATOMICS(uint32_t, 4)
ATOMICS(uint64_t, 8)

PUBLIC WEAK void synchronize(void) __asm__("__sync_synchronize");
void synchronize(void)
{
    __asm__ volatile("dmb" : : : "memory");
}
