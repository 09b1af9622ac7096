/* The optional `time` capability: a monotonic counter. */
#pragma once

#ifndef CORDON_HAS_TIME
#error "this board lacks the 'time' capability"
#endif

/* Counts up and wraps at 32 bits. */
unsigned time_ticks(void);

unsigned time_ticks_per_second(void);

/* Optional: has a tick begin now, so that in QEMU the readings that follow repeat exactly. */
void time_align(void);

/* Whole seconds, by a second and slower counter. They tell how often time_ticks() has wrapped. */
unsigned time_seconds(void);
