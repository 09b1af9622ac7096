/* How long the program has run. In QEMU that follows the instruction count, so a run repeats. */
#pragma once

#include "hal/machine.h"

/* Microseconds since the clock was first read. */
uint64_t clock_microseconds(void);

/* The time between these two calls does not count. */
void clock_pause(void);
void clock_resume(void);
