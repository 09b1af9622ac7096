#include "heap/textbook/textbook.h"
#include "kernel/heaps/plain.h"

struct manager *default_heap_start(struct range space)
{
    static struct textbook heap;
    implicit_init(&heap, space, false);
    return &heap.manager;
}
