/* A small allocator as a student might hand it in: one free list for each power of two, and no
 * merging. -DBROKEN_... breaks it in one way. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "memlib.h"
#include "mm.h"

team_t team = {"example", "", "", "", ""};

static void *lists[32];

int mm_init(void)
{
    memset(lists, 0, sizeof lists);
#ifdef BROKEN_ALIGNMENT
    mem_sbrk(4);
#endif
    return 0;
}

static unsigned *class_of(void *block)
{
    return (unsigned *)block - 2;
}

void *mm_malloc(size_t size)
{
    unsigned class = 3;
    while (class < 30 && 1U << class < size)
        class ++;
    char *block = lists[class];
    if (block) {
#ifndef BROKEN_OVERLAP
        lists[class] = *(void **)block;
#endif
        return block;
    }
    if ((block = mem_sbrk(8 + (1 << class))) == (void *)-1)
        return NULL;
    *class_of(block + 8) = class;
#ifdef BROKEN_BOUNDS
    block += size > 64 ? 1024 : 0;
#endif
    return block + 8;
}

void mm_free(void *block)
{
#ifdef BROKEN_LOOP
    for (void *volatile *next = &block; *next;) { // endless
    }
#endif
#ifndef BROKEN_CRASH
    if (!block)
        return;
#endif
    void **list = &lists[*class_of(block)]; // crashes
    *(void **)block = *list;
    *list = block;
}

void *mm_realloc(void *block, size_t size)
{
    size_t room = block ? 1U << *class_of(block) : 0;
    if (size <= room)
        return block;
    void *moved = mm_malloc(size);
#ifdef BROKEN_UNDERRUN
    memset((char *)mem_heap_lo() - 64, 0, 64);
#endif
#ifdef BROKEN_REALLOC
    room /= 2;
#endif
    if (moved && block) {
        memcpy(moved, block, room);
        mm_free(block);
    }
    return moved;
}
