/* Locals whose address is taken lie in a guarded frame, and the debugging information does not say
 * where that is. So the plugin notes it for each function, as it sees the guards go up. */
#pragma once

#include <stdbool.h>

#include "hal/emulator.h"

/* A guarded frame that is not on the stack counts as lying this far below its function's top. */
enum {
    FAKE_FRAME_DEPTH = 1 << 27
};

/* The shadow says that the running function's guarded frame may start at `address`. */
void frames_note(uint32_t address, bool is_fake);

/* Adds the description to a finding that has its local's function and offset. */
void frames_describe(struct emulator_finding *finding);
