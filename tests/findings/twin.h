/* Each program here has one mistake. Built with -DFIXED, it is the same program without it. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef FIXED
#define BUG(wrong, right) right
#else
#define BUG(wrong, right) wrong
#endif

/* A value that the optimiser cannot see through, as if it had been read at run time. */
#define UNKNOWN(value)                                                                             \
    ({                                                                                             \
        __auto_type hidden = (value);                                                              \
        __asm__ volatile("" : "+r"(hidden) : : "memory");                                          \
        hidden;                                                                                    \
    })

/* Stands for DMA or a prebuilt library: no check sees its write. */
__attribute__((no_sanitize("address", "kernel-address"), noinline, unused)) static void
unchecked_store(void *address, char byte)
{
    *(volatile char *)address = byte;
}

__attribute__((no_sanitize("address", "kernel-address"), noinline, unused)) static char
unchecked_load(const void *address)
{
    return *(const volatile char *)address;
}
