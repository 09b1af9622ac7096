/* The `io` capability: bytes to and from the user. */
#pragma once

#include "hal/machine.h"

enum {
    IO_NONE = -1,    /* nothing has arrived */
    IO_OVERRUN = -2, /* bytes were lost or garbled at this point of the input */
    IO_BURST = 128,  /* this many bytes may arrive unread without loss */
};

/* Waits for room. Works with interrupts masked. */
void io_put(uint8_t byte);

/* The next byte, IO_NONE or IO_OVERRUN. Never waits. */
int io_poll(void);

/* The next byte or IO_OVERRUN. Sleeps until there is one. */
int io_get(void);
