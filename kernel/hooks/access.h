#pragma once

#include "hal/machine.h"

/* Whether the code at `function` is a hook that the compiler calls before a load. */
bool is_load_hook(addr_t function);
