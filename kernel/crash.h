/* What happens after a trap. */
#pragma once

#include "hal/cortex_m/core.h"

/* On a board only: reports that the fuse has blown, and ends the run. */
_Noreturn void fuse_blown(const struct trap *trap) WEAK;
