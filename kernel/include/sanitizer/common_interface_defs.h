/* The part of AddressSanitizer's interface that containers use. */
#ifndef SANITIZER_COMMON_INTERFACE_DEFS_H
#define SANITIZER_COMMON_INTERFACE_DEFS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A container has room from `start` to `end`, and its elements' end moves from `old` to `now`. */
void __sanitizer_annotate_contiguous_container(const void *start, const void *end, const void *old,
                                               const void *now);

#ifdef __cplusplus
}
#endif

#endif
