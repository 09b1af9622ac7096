/* Who holds the memory of malloc's heap, and of an RTOS's. */
#pragma once

#include "hal/machine.h"

/* Follows the peak from now on, and forgets any mark. Call it whenever the heap starts afresh. */
void top_start(void);

/* From now on, top_report() shows only what is newer. False if there is no room to tell. */
bool top_mark(void);

/* The live bytes and blocks by site and by task, as the text of a report. */
void top_report(void);
