/* The UART of Arm's MPS2 and MPS3 boards. */
#pragma once

#include "hal/io.h"
#include "hal/mmio.h"

enum {
    CMSDK_DATA = 0x00,
    CMSDK_STATE = 0x04,
    CMSDK_CTRL = 0x08,
    CMSDK_INTSTATUS = 0x0C,
    CMSDK_BAUDDIV = 0x10,

    CMSDK_TX_FULL = 1 << 0,
    CMSDK_RX_FULL = 1 << 1,
    CMSDK_RX_OVERRUN = 1 << 3,
    CMSDK_RX_INTERRUPT = 1 << 1,
    CMSDK_TX_RX_AND_INTERRUPT = 0xB,
};

static inline void cmsdk_uart_init(addr_t uart, unsigned clock_hz)
{
    mmio_write(uart + CMSDK_BAUDDIV, clock_hz / 115200);
    mmio_write(uart + CMSDK_CTRL, CMSDK_TX_RX_AND_INTERRUPT);
    if (!(mmio_read(uart + CMSDK_STATE) & CMSDK_RX_FULL))
        (void)mmio_read(uart + CMSDK_DATA); /* makes QEMU deliver the input it held back */
}

static inline void cmsdk_uart_put(addr_t uart, uint8_t byte)
{
    while (mmio_read(uart + CMSDK_STATE) & CMSDK_TX_FULL) {
    }
    mmio_write(uart + CMSDK_DATA, byte);
}

static inline int cmsdk_uart_poll(addr_t uart)
{
    mmio_write(uart + CMSDK_INTSTATUS, CMSDK_RX_INTERRUPT);
    unsigned state = mmio_read(uart + CMSDK_STATE);
    if (state & CMSDK_RX_OVERRUN) {
        (void)mmio_read(uart + CMSDK_DATA); /* on which side of the gap it lies is unknown */
        mmio_write(uart + CMSDK_STATE, CMSDK_RX_OVERRUN);
        return IO_OVERRUN;
    }
    return state & CMSDK_RX_FULL ? (int)(mmio_read(uart + CMSDK_DATA) & 0xFF) : IO_NONE;
}
