#include "kernel/ports/board/clock.h"

#include "hal/irq.h"
#include "hal/time.h"
#include "kernel/ports/settings.h"

static struct {
    uint64_t total;
    unsigned ticks, seconds; /* the two counters, when they were last read */
    bool started;
} clock;

/* The slow counter gives the time roughly, which says how many laps the fast one has made. */
static uint64_t ticks_since_last_reading(void)
{
    unsigned ticks = time_ticks() - clock.ticks, seconds = time_seconds() - clock.seconds;
    uint64_t roughly = (uint64_t)MAX((int)seconds, 0) * time_ticks_per_second();
    uint64_t laps = roughly > ticks ? (roughly - ticks + (1U << 31)) >> 32 : 0;
    clock.ticks += ticks;
    clock.seconds += seconds;
    return laps << 32 | ticks;
}

WEAK void time_align(void)
{
}

static uint64_t advance(bool counts)
{
    irq_state state = irq_lock();
    if (!counts || !clock.started)
        time_align();
    uint64_t elapsed = ticks_since_last_reading();
    uint64_t total = clock.total += counts && clock.started ? elapsed : 0;
    irq_unlock(state);
    return total;
}

uint64_t clock_microseconds(void)
{
    uint64_t ticks = advance(true);
    clock.started = true;
    return ticks / (time_ticks_per_second() / 1000000);
}

static uint64_t skipped;

uint64_t clock_elapsed(void)
{
    return clock_microseconds() + skipped;
}

void clock_sleep(uint64_t microseconds)
{
    if (SETTING(emulated))
        skipped += microseconds;
    else
        for (uint64_t end = clock_microseconds() + microseconds; clock_microseconds() < end;) {
        }
}

void clock_pause(void)
{
    if (clock.started)
        (void)advance(true);
}

void clock_resume(void)
{
    if (clock.started)
        (void)advance(false);
}
