#include "kernel/report/codes.h"

const struct code codes[FINDING_KINDS] = {
    [FINDING_INVALID_FREE] = {3027, "invalid-free"},
    [FINDING_USE_AFTER_FREE] = {3060, "heap-use-after-free"},
    [FINDING_DOUBLE_FREE] = {3061, "double-free"},
    [FINDING_HEAP_OVERFLOW] = {3062, "heap-buffer-overflow"},
    [FINDING_HEAP_CORRUPTION] = {3063, "heap-corruption"},
    [FINDING_LEAK] = {3064, "memory-leak"},
    [FINDING_UNINITIALISED] = {3065, "uninitialised-read"},
    [FINDING_MISMATCH] = {3066, "alloc-dealloc-mismatch"},
    [FINDING_CONTAINER_OVERFLOW] = {3067, "container-overflow"},
    [FINDING_USE_AFTER_POISON] = {3068, "use-after-poison"},
    [FINDING_STACK_BUFFER_OVERFLOW] = {3070, "stack-buffer-overflow"},
    [FINDING_USE_AFTER_SCOPE] = {3071, "stack-use-after-scope"},
    [FINDING_STACK_OVERFLOW] = {3072, "stack-overflow"},
    [FINDING_USE_AFTER_RETURN] = {3073, "stack-use-after-return"},
    [FINDING_GLOBAL_OVERFLOW] = {3080, "global-buffer-overflow"},
    [FINDING_BAD_INDEX] = {3081, "index-out-of-bounds"},
    [FINDING_OVERLAP] = {3082, "overlapping-copy"},
    [FINDING_NULL] = {3090, "null-dereference"},
    [FINDING_CPU_FAULT] = {3091, "cpu-fault"},
    [FINDING_MISALIGNED] = {3092, "misaligned-access"},
};
