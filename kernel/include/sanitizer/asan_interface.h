/* What libraries call when they see __SANITIZE_ADDRESS__, under AddressSanitizer's names. */
#ifndef SANITIZER_ASAN_INTERFACE_H
#define SANITIZER_ASAN_INTERFACE_H

#include <sanitizer/common_interface_defs.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A use of poisoned bytes is a finding. Only the end of 8 aligned bytes can be poisoned, so the
 * first may poison less than it is asked to, and the second open more. */
void __asan_poison_memory_region(const volatile void *start, size_t size);
void __asan_unpoison_memory_region(const volatile void *start, size_t size);

int __asan_address_is_poisoned(const volatile void *address);

/* The first byte that may not be used, or NULL. */
void *__asan_region_is_poisoned(void *start, size_t size);

#ifdef __cplusplus
}
#endif

#ifdef __SANITIZE_ADDRESS__
#define ASAN_POISON_MEMORY_REGION(start, size)   __asan_poison_memory_region((start), (size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) __asan_unpoison_memory_region((start), (size))
#else
#define ASAN_POISON_MEMORY_REGION(start, size)   ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

#endif
