/* The memory that a student's mm.c manages. */
#ifndef MEMLIB_H
#define MEMLIB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The old break; or (void *)-1 if there is no room, or the step is negative. */
void *mem_sbrk(intptr_t step);

void *mem_heap_lo(void);
void *mem_heap_hi(void); /* the last byte */
size_t mem_heapsize(void);
size_t mem_pagesize(void);

/* A score counts the plain functions, without Cordon's checks. */
void *mem_memcpy(void *to, const void *from, size_t size) __asm__("__real_memcpy");
void *mem_memset(void *to, int byte, size_t size) __asm__("__real_memset");
void *memcpy(void *to, const void *from, size_t size) __asm__("__real_memcpy");
void *memmove(void *to, const void *from, size_t size) __asm__("__real_memmove");
void *memset(void *to, int byte, size_t size) __asm__("__real_memset");

#endif
