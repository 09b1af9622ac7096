#include "heap/guarded/guarded.h"
#include "kernel/malloc/allocation.h"
#include "kernel/ports/settings.h"
#include "kernel/report/backtrace.h"

void guarded_apply_settings(struct guarded *heap)
{
    heap->fills_freed = SETTING(checks) == CHECKS_HEAP;
    heap->is_detailed |= heap->fills_freed;
    if (SETTING(frames) > 1)
        guarded_keep_callers(heap, SETTING(frames) - 1, backtrace_caller_finder());
    if (SETTING(quarantine) != DEFAULT_BUDGET)
        guarded_set_budget(heap, SETTING(quarantine), NO_SITE);
}
