/* Arm MPS2 with the AN385 image: a Cortex-M3 at 25 MHz. */
#include "hal/board.h"
#include "hal/drivers/cmsdk_uart.h"
#include "hal/time.h"

enum {
    CLOCK_HZ = 25000000,
    UART0 = 0x40004000,
    TIMER0_CTRL = 0x40000000,
    TIMER0_VALUE = 0x40000004,
    TIMER0_RELOAD = 0x40000008,
    FPGAIO_CLK1HZ = 0x40028010,
};

void board_init(void)
{
    cmsdk_uart_init(UART0, CLOCK_HZ);
    mmio_write(TIMER0_RELOAD, ~0U);
    mmio_write(TIMER0_VALUE, ~0U);
    mmio_write(TIMER0_CTRL, 1);
}

void board_uart_put(uint8_t byte)
{
    cmsdk_uart_put(UART0, byte);
}

int board_uart_poll(void)
{
    return cmsdk_uart_poll(UART0);
}

unsigned time_ticks(void)
{
    return ~mmio_read(TIMER0_VALUE); /* the timer counts down */
}

unsigned time_ticks_per_second(void)
{
    return CLOCK_HZ;
}

unsigned time_seconds(void)
{
    return mmio_read(FPGAIO_CLK1HZ);
}
