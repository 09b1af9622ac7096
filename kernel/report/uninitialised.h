/* Uses of uninitialised values. The QEMU plugin finds them, and raises an NMI to have each
 * reported. */
#pragma once

#include "hal/cortex_m/core.h"
#include "hal/emulator.h"

void uninitialised_describe(struct emulator_layout *layout);

/* Has the plugin start on a program, whose guards are up. The function that this stands in is then
 * watched even if its callers are ignored, as the monitor is. */
static inline __attribute__((always_inline)) void uninitialised_watch(void)
{
    struct emulator_layout layout;
    uninitialised_describe(&layout);
    emulator_ask(EMULATOR_WATCH, &layout, 0);
}

/* Reports the use that an NMI is about, if it is about one. */
enum nmi_outcome uninitialised_serve_nmi(void);

/* Whether a trap is due to an uninitialised value, which has then been reported. */
bool uninitialised_explains_trap(void);
