/* Comes before a student's mm.c: a score counts the plain functions, without Cordon's checks. */
#include <stddef.h>

void *memcpy(void *to, const void *from, size_t size) __asm__("__real_memcpy");
void *memmove(void *to, const void *from, size_t size) __asm__("__real_memmove");
void *memset(void *to, int byte, size_t size) __asm__("__real_memset");

/* The names that courses give them. */
void *mem_memcpy(void *to, const void *from, size_t size) __asm__("__real_memcpy");
void *mem_memset(void *to, int byte, size_t size) __asm__("__real_memset");
void *mm_memcpy(void *to, const void *from, size_t size) __asm__("__real_memcpy");
void *mm_memset(void *to, int byte, size_t size) __asm__("__real_memset");
