/* Masking interrupts is Cordon's only lock. Sections nest, and work inside handlers. */
#pragma once

#include "hal/machine.h"

enum {
    IRQ_NMI = 2 /* as irq_active() counts */
};

typedef unsigned irq_state;

#ifdef __arm__

static inline __attribute__((always_inline)) irq_state irq_lock(void)
{
    irq_state state;
    __asm__ volatile("mrs %0, primask\n\tcpsid i" : "=r"(state) : : "memory");
    return state;
}

static inline __attribute__((always_inline)) void irq_unlock(irq_state state)
{
    __asm__ volatile("msr primask, %0" : : "r"(state) : "memory");
}

/* Lets pending interrupts in between two steps of a long job, if `state` allowed them. Without the
 * ISB, the core may mask them again before it has taken one. */
static inline __attribute__((always_inline)) void irq_allow_pending(irq_state state)
{
    __asm__ volatile("msr primask, %0\n\tisb\n\tcpsid i" : : "r"(state) : "memory");
}

/* The number of the exception being handled, or 0 in ordinary code. */
static inline unsigned irq_active(void)
{
    unsigned number;
    __asm__ volatile("mrs %0, ipsr" : "=r"(number));
    return number;
}

/* Sleeps until an interrupt is pending, even a masked one. */
static inline void irq_wait(void)
{
    __asm__ volatile("wfi" : : : "memory");
}

#else /* Host tests supply these. */

irq_state irq_lock(void);
void irq_unlock(irq_state state);
unsigned irq_active(void);
void irq_wait(void);
void irq_allow_pending(irq_state state);
bool irq_is_masked(void); /* for assertions */

#endif

/* An interrupt handler sees the stores above this call before those below it. */
static inline void irq_fence(void)
{
    __asm__ volatile("" : : : "memory");
}
