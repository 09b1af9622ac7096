/* The stable code, name and hint of each kind of finding. */
#pragma once

#include "heap/finding.h"

struct code {
    unsigned number;
    const char *name, *hint;
};

extern const struct code codes[FINDING_KINDS];
