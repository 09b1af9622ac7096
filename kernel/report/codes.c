#include "kernel/report/codes.h"

const struct code codes[FINDING_KINDS] = {
    [FINDING_INVALID_FREE] = {3027, "invalid-free", "free only what malloc returned"},
    [FINDING_USE_AFTER_FREE] = {3060, "heap-use-after-free", "the pointer outlived its block"},
    [FINDING_DOUBLE_FREE] = {3061, "double-free", "two owners each freed the block"},
    [FINDING_HEAP_OVERFLOW] = {3062, "heap-buffer-overflow", "check the size and the index"},
    [FINDING_HEAP_CORRUPTION] = {3063, "heap-corruption",
                                 "the write came earlier, and no check saw it"},
    [FINDING_LEAK] = {3064, "memory-leak", "the last pointer was lost before a free"},
    [FINDING_STACK_BUFFER_OVERFLOW] = {3070, "stack-buffer-overflow",
                                       "check the size and the index"},
    [FINDING_USE_AFTER_SCOPE] = {3071, "stack-use-after-scope",
                                 "the pointer outlived its variable"},
    [FINDING_STACK_OVERFLOW] = {3072, "stack-overflow", "look for recursion or a large local"},
    [FINDING_GLOBAL_OVERFLOW] = {3080, "global-buffer-overflow", "check the size and the index"},
    [FINDING_BAD_INDEX] = {3081, "index-out-of-bounds", "N elements run from 0 to N-1"},
    [FINDING_OVERLAP] = {3082, "overlapping-copy", "use memmove"},
    [FINDING_NULL] = {3090, "null-dereference", "the pointer was NULL"},
    [FINDING_CPU_FAULT] = {3091, "cpu-fault", "the processor could not go on"},
};
