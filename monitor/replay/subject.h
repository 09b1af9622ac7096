/* The allocator that is being scored: one of Cordon's managers, or a student's mm.c. */
#pragma once

#include "hal/machine.h"

struct subject {
    void *(*malloc)(size_t size);
    void *(*realloc)(void *pointer, size_t size);
    void (*free)(void *pointer);
    bool (*check)(void);
    addr_t (*top)(void); /* of the heap so far */
};

/* Each returns NULL, with `*problem` set, if the allocator cannot start in `space`. */
const struct subject *subject_of_manager(const char *name, const char *settings, struct range space,
                                         const char **problem);

/* `booleans` says which of mm_init (1) and mm_checkheap (2) answer true for success. */
const struct subject *subject_of_student(unsigned booleans, struct range space,
                                         const char **problem);
