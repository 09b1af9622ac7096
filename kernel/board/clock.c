/* time() and clock(), counted from their first use. In QEMU they follow the instruction count, so
 * a run repeats exactly. Built only for a board with the `time` capability. */
#include <sys/time.h>
#include <sys/times.h>

#include "hal/irq.h"
#include "hal/time.h"

static uint64_t microseconds(void)
{
    static uint64_t ticks;
    static unsigned last;
    static bool started;
    irq_state state = irq_lock();
    unsigned now = time_ticks();
    uint64_t total = ticks += started ? now - last : 0;
    last = now;
    started = true;
    irq_unlock(state);
    return total / (time_ticks_per_second() / 1000000);
}

PUBLIC WEAK int _gettimeofday(struct timeval *now, void *zone)
{
    (void)zone;
    uint64_t elapsed = microseconds();
    *now = (struct timeval){(time_t)(elapsed / 1000000), (suseconds_t)(elapsed % 1000000)};
    return 0;
}

PUBLIC WEAK clock_t _times(struct tms *times)
{
    *times = (struct tms){.tms_utime = (clock_t)(microseconds() / (1000000 / CLOCKS_PER_SEC))};
    return times->tms_utime;
}
