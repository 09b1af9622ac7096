/* The nRF51 has no SysTick, so its tick is TIMER2, which counts microseconds in 16 bits. */
#include "hal/cortex_m/registers.h"
#include "hal/task.h"

enum {
    TIMER_START = 0x4000A000,
    TIMER_STOP = 0x4000A004,
    TIMER_CLEAR = 0x4000A00C,
    TIMER_COMPARE0 = 0x4000A140,
    TIMER_SHORTS = 0x4000A200,
    TIMER_INTENSET = 0x4000A304,
    TIMER_PRESCALER = 0x4000A510,
    TIMER_CC0 = 0x4000A540,
    TIMER_IRQ = 10,
};

PUBLIC void IRQ10_Handler(void)
{
    mmio_write(TIMER_COMPARE0, 0);
    (void)mmio_read(TIMER_COMPARE0); /* or the interrupt might come again */
    context_switch_soon();
}

void tick_start(unsigned microseconds, unsigned megahertz)
{
    (void)megahertz;
    mmio_write(TIMER_STOP, 1);
    mmio_write(TIMER_CLEAR, 1);
    mmio_write(TIMER_PRESCALER, 4);
    mmio_write(TIMER_CC0, microseconds);
    mmio_write(TIMER_SHORTS, 1); /* the comparison clears the count */
    mmio_write(TIMER_INTENSET, 1U << 16);
    nvic_write(NVIC_ENABLE, TIMER_IRQ);
    mmio_write(TIMER_START, 1);
}

void tick_pause(bool is_paused)
{
    mmio_write(is_paused ? TIMER_STOP : TIMER_START, 1);
}
