#include "kernel/malloc/heaps/textbook.h"

struct manager *default_heap_start(struct range space)
{
    return start_textbook(implicit_init, space);
}
