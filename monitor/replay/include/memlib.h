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

/* The same, as later courses name them. */
void *mm_sbrk(intptr_t step);
void *mm_heap_lo(void);
void *mm_heap_hi(void);
size_t mm_heapsize(void);
size_t mm_pagesize(void);

#endif
