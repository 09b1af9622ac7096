/* For what has to end when longjmp() leaves the block that it lasts for. */
#pragma once

#include "heap/site.h"

/* NULL until something sets it. A setjmp() before that has the mark 0. */
extern const struct jump_hook {
    unsigned (*mark)(void);
    void (*unwind)(unsigned mark, site_t site);
} * jump_hook;
