/* Counts instructions by a board's timer, under QEMU's -icount shift=SHIFT. */
#pragma once

#include <stdio.h>

#define REGISTER(address) (*(volatile unsigned *)(address))
#define UNCHECKED         __attribute__((no_sanitize("kernel-address")))

#ifdef __ARM_ARCH_6M__
#define MEGAHERTZ 16
#define TICKS()   (REGISTER(0x40008040) = 1, REGISTER(0x40008540))
#else
#define MEGAHERTZ 25
#define TICKS()   (~REGISTER(0x40000004))
#endif

static inline unsigned instructions_in(unsigned ticks)
{
    return (unsigned)((ticks * 1000ULL + (MEGAHERTZ << SHIFT) / 2) / (MEGAHERTZ << SHIFT));
}

static void *volatile last_result;

UNCHECKED __attribute__((noipa)) static unsigned ticks_of(void *(*call)(), unsigned a, unsigned b)
{
    unsigned before = TICKS();
    void *result = call(a, b);
    unsigned after = TICKS();
    last_result = result;
    return after - before;
}

__attribute__((naked)) static void *only_returns(void)
{
    __asm__("bx lr");
}

/* What one call executes, from its first instruction to its return. */
#define COST(function, a, b) cost_of((void *(*)())(function), (unsigned)(a), (unsigned)(b))

static inline unsigned cost_of(void *(*call)(), unsigned a, unsigned b)
{
    static unsigned overhead;
    if (!overhead)
        overhead = instructions_in(ticks_of(only_returns, 0, 0)) - 1;
    return instructions_in(ticks_of(call, a, b)) - overhead;
}
