#include "kernel/report/codes.h"

#define HINT(text) (COMPACT ? "" : text "; ")

const struct code codes[FINDING_KINDS] = {
    [FINDING_INVALID_FREE] = {3027, "invalid-free", HINT("free only what malloc returned")},
    [FINDING_USE_AFTER_FREE] = {3060, "heap-use-after-free",
                                HINT("the pointer outlived its block")},
    [FINDING_DOUBLE_FREE] = {3061, "double-free", HINT("two owners each freed the block")},
    [FINDING_HEAP_OVERFLOW] = {3062, "heap-buffer-overflow", HINT("check the size and the index")},
    [FINDING_HEAP_CORRUPTION] = {3063, "heap-corruption",
                                 HINT("the write came earlier, and no check saw it")},
    [FINDING_LEAK] = {3064, "memory-leak", HINT("the last pointer was lost before a free")},
    [FINDING_STACK_BUFFER_OVERFLOW] = {3070, "stack-buffer-overflow",
                                       HINT("check the size and the index")},
    [FINDING_USE_AFTER_SCOPE] = {3071, "stack-use-after-scope",
                                 HINT("the pointer outlived its variable")},
    [FINDING_STACK_OVERFLOW] = {3072, "stack-overflow",
                                HINT("look for recursion or a large local")},
    [FINDING_GLOBAL_OVERFLOW] = {3080, "global-buffer-overflow",
                                 HINT("check the size and the index")},
    [FINDING_BAD_INDEX] = {3081, "index-out-of-bounds", HINT("N elements run from 0 to N-1")},
    [FINDING_OVERLAP] = {3082, "overlapping-copy", HINT("use memmove")},
    [FINDING_NULL] = {3090, "null-dereference", HINT("the pointer was NULL")},
    [FINDING_CPU_FAULT] = {3091, "cpu-fault", HINT("the processor could not go on")},
};
