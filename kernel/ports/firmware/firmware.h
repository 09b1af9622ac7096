#pragma once

#include "kernel/include/cordon.h"

extern const struct cordon_port cordon_port;
