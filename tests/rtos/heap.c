/* HEAP_KIND 3 uses malloc(), 5 is given its memory, and any other has `ucHeap`. None frees. */
#include <stdlib.h>

#include "rtos.h"

#ifndef HEAP_KIND
#define HEAP_KIND 4
#endif

#if HEAP_KIND == 5 || HEAP_KIND == 3
static char *next;
#else
static _Alignas(8) char ucHeap[6144];
static char *next = ucHeap;
#endif

void vPortDefineHeapRegions(const struct heap_region *regions)
{
    next = regions->start;
}

void *pvPortMalloc(size_t size)
{
    size = (size + 7) / 8 * 8;
    return HEAP_KIND == 3 ? malloc(size) : (next += size) - size;
}

#if HEAP_KIND != 5 && HEAP_KIND != 3
size_t xPortGetFreeHeapSize(void)
{
    return (size_t)(ucHeap + sizeof ucHeap - next);
}
#endif

void vPortFree(void *block)
{
    (void)block;
}
