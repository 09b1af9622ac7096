/* Output to the `cordon` command, which keeps several channels apart on one serial line. */
#pragma once

#include "kernel/console/console.h"

/* Safe in an interrupt handler: the interrupted channel is selected again afterwards. */
void frames_write(enum channel channel, const uint8_t *byte, const uint8_t *end);
