#pragma once

#include "kernel/include/cordon.h"

extern const struct cordon_port cordon_port;

/* Whether the firmware has come as far as cordon_start(). */
extern bool firmware_is_under_way;
