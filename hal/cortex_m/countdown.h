/* SysTick as a one-shot countdown that ends in a TRAP_COUNTDOWN.
 *
 * A program that defines SysTick_Handler, or reprograms the timer, has it to itself. */
#pragma once

#include "hal/machine.h"

void countdown_start(uint64_t ticks);

/* Ticks between these two calls do not count. */
void countdown_pause(void);
void countdown_resume(void);

void countdown_stop(void);

/* Until it is stopped, the timer also asks for a PendSV after every so many ticks. */
void countdown_share(unsigned ticks);
