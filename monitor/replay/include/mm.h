/* What a student's mm.c defines. Courses differ in two of the types, so `cordon replay` takes
 * those from the file itself. */
#ifndef MM_H
#define MM_H

#include <stdbool.h>
#include <stdio.h>

#ifdef MM_INIT
MM_INIT;
#endif
#ifdef MM_CHECKHEAP
MM_CHECKHEAP;
#endif

void *mm_malloc(size_t size);
void mm_free(void *pointer);
void *mm_realloc(void *pointer, size_t size);
void *mm_calloc(size_t count, size_t size);

typedef struct {
    char *teamname, *name1, *id1, *name2, *id2;
} team_t;
extern team_t team;

#endif
