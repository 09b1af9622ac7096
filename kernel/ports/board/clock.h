/* How long the program has run. In QEMU that follows the instruction count, so a run repeats. */
#pragma once

#include "hal/machine.h"

/* Microseconds since the clock was first read. */
uint64_t clock_microseconds(void);

/* The same, with the time that the program has slept. In QEMU, that passes at once. */
uint64_t clock_elapsed(void);
void clock_sleep(uint64_t microseconds);

/* The time between these two calls does not count. */
void clock_pause(void);
void clock_resume(void);
