#include "hal/cortex_m/countdown.h"

#include "hal/cortex_m/core.h"
#include "hal/cortex_m/registers.h"
#include "hal/irq.h"

enum {
    SYST_RUNNING = 7, /* enabled, interrupting, on the processor's clock */
    SYST_PAUSED = 6,
    LONGEST_LAP = 1 << 23,
    ICSR_CLEAR_SYSTICK = 1 << 25,
    ICSR_PEND_SWITCH = 1 << 28,
};

static uint64_t ticks_left; /* after the lap that is running */
static unsigned lap, slice;

void countdown_interrupt(void);
PUBLIC void SysTick_Handler(void) WEAK __attribute__((alias("countdown_interrupt")));

static bool timer_is_ours(void)
{
    return lap && SysTick_Handler == countdown_interrupt && mmio_read(SYST_RVR) == lap;
}

static void start_lap(void)
{
    lap = (unsigned)MIN(ticks_left, slice ? slice : LONGEST_LAP);
    ticks_left -= lap;
    mmio_write(SYST_RVR, lap);
    mmio_write(SYST_CVR, 0);
    mmio_write(SYST_CSR, SYST_RUNNING);
}

void countdown_start(uint64_t ticks)
{
    ticks_left = MAX(ticks, 1);
    if (SysTick_Handler == countdown_interrupt)
        start_lap();
}

void countdown_share(unsigned ticks)
{
    irq_state state = irq_lock();
    slice = MIN(ticks, LONGEST_LAP);
    countdown_start(timer_is_ours() ? ticks_left + mmio_read(SYST_CVR) : UINT64_MAX / 2);
    irq_unlock(state);
}

void countdown_pause(void)
{
    if (timer_is_ours())
        mmio_write(SYST_CSR, SYST_PAUSED);
}

void countdown_resume(void)
{
    if (timer_is_ours())
        mmio_write(SYST_CSR, SYST_RUNNING);
}

void countdown_stop(void)
{
    if (timer_is_ours()) {
        mmio_write(SYST_CSR, 0);
        mmio_write(SCB_ICSR, ICSR_CLEAR_SYSTICK);
    }
    lap = slice = 0;
}

__attribute__((used)) bool countdown_goes_on(void)
{
    if (!timer_is_ours())
        return true;
    if (ticks_left == 0)
        return false;
    start_lap();
    if (slice)
        mmio_write(SCB_ICSR, ICSR_PEND_SWITCH);
    return true;
}

__attribute__((naked)) void countdown_interrupt(void)
{
    __asm__("ldr r0, =countdown_goes_on\n ldr r1, =serve_or_trap\n bx r1\n .ltorg");
}
