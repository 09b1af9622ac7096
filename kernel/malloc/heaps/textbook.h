/* For a default heap that is one of the textbook allocators. */
#pragma once

#include "heap/textbook/textbook.h"
#include "kernel/malloc/heaps/by_operations.h"
#include "kernel/ports/settings.h"
#include "kernel/report/verdict.h"

static struct manager *start_textbook(void (*init)(struct textbook *, struct range, bool),
                                      struct range space)
{
    static struct textbook heap;
    init(&heap, space, false);
    const char *problem = textbook_configure(&heap, cordon_heap_settings);
    if (problem)
        verdict_refuse(problem);
    return &heap.manager;
}
