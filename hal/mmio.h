/* Register access. Host tests supply the first two functions as mock registers. */
#pragma once

#include "hal/machine.h"

#ifdef __arm__

static inline unsigned mmio_read(addr_t address)
{
    return *(volatile unsigned *)pointer_to(address);
}

static inline void mmio_write(addr_t address, unsigned value)
{
    *(volatile unsigned *)pointer_to(address) = value;
}

#else

unsigned mmio_read(addr_t address);
void mmio_write(addr_t address, unsigned value);

#endif

/* Replaces the bits under `mask` and keeps the others. */
static inline void mmio_update(addr_t address, unsigned mask, unsigned bits)
{
    mmio_write(address, (mmio_read(address) & ~mask) | bits);
}

static inline void mmio_set(addr_t address, unsigned bits)
{
    mmio_update(address, bits, bits);
}
