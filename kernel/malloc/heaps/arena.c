/* malloc() over one arena that is never released. */
#include "heap/arena/arena.h"
#include "kernel/malloc/heaps/by_operations.h"
#include "kernel/report/verdict.h"

struct manager *default_heap_start(struct range space)
{
    struct arena *arena = arena_create(space.end - space.start);
    if (!arena)
        verdict_refuse("the region is too small for an arena");
    return &arena->manager;
}
