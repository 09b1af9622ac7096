/* Arm MPS3 with the AN547 image: a Cortex-M55, which boots and stays in the Secure state.
 *
 * cpu: -mcpu=cortex-m55+nomve -mfloat-abi=hard
 * capabilities: fatal mem io time
 * qemu: -M mps3-an547
 * qemu-systick-hz: 32000000
 */
#include "hal/board.h"
#include "hal/cmsdk_uart.h"
#include "hal/time.h"

enum {
    UART_CLOCK_HZ = 25000000,
    UART0 = 0x59303000,
    FPGAIO_COUNTER = 0x59302018,
    COUNTER_HZ = 20000000,
};

const char board_name[] = "mps3-an547";
const unsigned board_uart_irq = 33;

void board_init(void)
{
    cmsdk_uart_init(UART0, UART_CLOCK_HZ);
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
    return COUNTER_HZ;
}
