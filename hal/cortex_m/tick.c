/* The tick of a board whose core has SysTick. Any other has a tick.c of its own. */
#include "hal/cortex_m/countdown.h"
#include "hal/task.h"

void tick_start(unsigned microseconds, unsigned megahertz)
{
    countdown_share(microseconds * megahertz);
}

/* The countdown is paused anyway. */
void tick_pause(bool is_paused)
{
    (void)is_paused;
}
