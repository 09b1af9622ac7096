/* Arm MPS3 with the AN547 image: a Cortex-M55, which boots and stays in the Secure state. */
#include "hal/board.h"
#include "hal/cortex_m/registers.h"
#include "hal/drivers/cmsdk_uart.h"
#include "hal/time.h"

enum {
    UART_CLOCK_HZ = 25000000,
    UART0 = 0x59303000,
    FPGAIO_CLK1HZ = 0x59302010,
    FPGAIO_COUNTER = 0x59302018,
    CORE_HZ = 32000000,
    QEMU_COUNTER_HZ = 20000000,
};

static unsigned counter_hz;

/* On the board the counter keeps pace with the core. In QEMU it falls behind. */
static unsigned measure_counter(void)
{
    mmio_write(SYST_RVR, 0xFFFFFF);
    mmio_write(SYST_CVR, 0);
    mmio_write(SYST_CSR, 5); /* on the core's clock, with no interrupt */
    unsigned before = time_ticks();
    for (volatile int spin = 0; spin < 500; spin++) {
    }
    unsigned ticks = time_ticks() - before, cycles = 0xFFFFFF - mmio_read(SYST_CVR);
    mmio_write(SYST_CSR, 0);
    return 5 * ticks > 4 * cycles ? CORE_HZ : QEMU_COUNTER_HZ;
}

void board_init(void)
{
    cmsdk_uart_init(UART0, UART_CLOCK_HZ);
    counter_hz = measure_counter();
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
    return mmio_read(FPGAIO_COUNTER);
}

unsigned time_ticks_per_second(void)
{
    return counter_hz;
}

unsigned time_seconds(void)
{
    return mmio_read(FPGAIO_CLK1HZ);
}
