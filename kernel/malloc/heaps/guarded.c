/* malloc() over the guarded heap: the default. */
#include "heap/guarded/guarded.h"
#include "kernel/malloc/entry.h"
#include "kernel/ports/settings.h"
#include "kernel/report/backtrace.h"

static struct guarded heap;

struct manager *default_heap_start(struct range space)
{
    guarded_init(&heap, space, false);
    if (SETTING(frames) > 1)
        guarded_keep_callers(&heap, SETTING(frames) - 1, backtrace_caller_finder());
    if (SETTING(quarantine) != DEFAULT_BUDGET)
        guarded_set_budget(&heap, SETTING(quarantine), NO_SITE);
    return &heap.manager;
}

HOT addr_t default_heap_alloc(bytes_t size, site_t site)
{
    return guarded_alloc(&heap, size, MIN_ALIGN, site);
}

HOT void default_heap_free(addr_t start, site_t site)
{
    guarded_free(&heap, start, site);
}
