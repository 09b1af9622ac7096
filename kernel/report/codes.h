/* The stable code and name of each kind of finding. */
#pragma once

#include "heap/finding.h"

struct code {
    unsigned number;
    const char *name;
};

extern const struct code codes[FINDING_KINDS];
