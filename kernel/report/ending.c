/* The looks at the heap that nobody has asked for: when a run ends, and when memory runs out. */
#include "kernel/ports/runtime.h"
#include "kernel/ports/settings.h"
#include "kernel/report/heap_reports.h"
#include "kernel/report/keep_going.h"
#include "kernel/report/verdict.h"

unsigned report_leaks_as_set(const struct roots *roots)
{
    if (SETTING(leaks) == LEAKS_NONE)
        return 0;
    keep_going_undo();
    verdict.is_scanning_unasked = true;
    unsigned lost = report_leaks(default_manager, roots, SETTING(leaks) == LEAKS_ALL);
    verdict.is_scanning_unasked = false;
    return lost;
}

void report_heap_at_end(const struct roots *roots, site_t site)
{
    keep_going_undo();
    bool is_sound = default_manager->ops->check(default_manager, site);
    for (const struct annex *annex = annexes; annex && is_sound; annex = annex->next)
        is_sound = !annex->manager->ops->check || annex->manager->ops->check(annex->manager, site);
    if (!is_sound || SETTING(leaks) == LEAKS_NONE)
        return;
    (void)report_leaks_as_set(roots);
    if (runtime_report_more_leaks && !roots->is_midway)
        runtime_report_more_leaks();
}
