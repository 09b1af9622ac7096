/* ST Nucleo-F401RE: a Cortex-M4F on its 16 MHz internal oscillator. */
#include "hal/board.h"
#include "hal/mmio.h"
#include "hal/time.h"

enum {
    RCC_CR = 0x40023800,
    CR_HSION = 1,
    RCC_AHB1ENR = 0x40023830,
    RCC_APB1ENR = 0x40023840,
    GPIOA_MODER = 0x40020000,
    GPIOA_PUPDR = 0x4002000C,
    GPIOA_AFRL = 0x40020020,

    USART2_SR = 0x40004400,
    USART2_DR = 0x40004404,
    USART2_BRR = 0x40004408,
    USART2_CR1 = 0x4000440C,
    SR_ERRORS = 0xE, /* framing, noise, overrun */
    SR_RXNE = 1 << 5,
    SR_TXE = 1 << 7,

    TIM2 = 0x40000000, /* the two timers that have 32 bits */
    TIM5 = 0x40000C00,
    TIM_CR1 = 0x00,
    TIM_EGR = 0x14,
    TIM_CNT = 0x24,
    TIM_PSC = 0x28,
    TIM_ARR = 0x2C,
    SLOW_DIVISOR = 62500,
};

static void start_timer(addr_t timer, unsigned divisor)
{
    mmio_write(timer + TIM_PSC, divisor - 1);
    mmio_write(timer + TIM_ARR, ~0U);
    mmio_write(timer + TIM_EGR, 1);
    mmio_write(timer + TIM_CR1, 1);
}

void board_init(void)
{
    mmio_set(RCC_AHB1ENR, 1U << 0);            /* GPIOA */
    mmio_set(RCC_APB1ENR, 1U << 17 | 1U << 0); /* USART2, TIM2 */
    (void)mmio_read(RCC_APB1ENR);              /* gives the clocks time to start */

    /* PA2 and PA3 only: this port also carries the debug pins. */
    mmio_update(GPIOA_AFRL, 0xFF00, 0x7700);
    mmio_update(GPIOA_PUPDR, 0xC0, 0x40);
    mmio_update(GPIOA_MODER, 0xF0, 0xA0);
    mmio_write(USART2_BRR, 0x8B);   /* 115200 at 16 MHz */
    mmio_write(USART2_CR1, 0x202C); /* on, with transmitter, receiver and its interrupt */

    start_timer(TIM2, 1);
    mmio_set(RCC_APB1ENR, 1U << 3); /* TIM5 */
    (void)mmio_read(RCC_APB1ENR);
    start_timer(TIM5, SLOW_DIVISOR);
}

void board_uart_put(uint8_t byte)
{
    while (!(mmio_read(USART2_SR) & SR_TXE)) {
    }
    mmio_write(USART2_DR, byte);
}

int board_uart_poll(void)
{
    unsigned status = mmio_read(USART2_SR);
    if (!(status & (SR_RXNE | SR_ERRORS)))
        return IO_NONE;
    int byte = (int)(mmio_read(USART2_DR) & 0xFF); /* this pair of reads clears the errors */
    return status & SR_ERRORS ? IO_OVERRUN : byte;
}

unsigned time_ticks(void)
{
    return mmio_read(TIM2 + TIM_CNT);
}

unsigned time_ticks_per_second(void)
{
    bool emulated = !(mmio_read(RCC_CR) & CR_HSION); /* QEMU has no oscillator */
    return emulated ? 1000000000 : 16000000;
}

unsigned time_seconds(void)
{
    return mmio_read(TIM5 + TIM_CNT) / (time_ticks_per_second() / SLOW_DIVISOR);
}
