/* The public functions about checks and the default heap. */
#include "heap/manager.h"
#include "heap/shadow/check_access.h"
#include "kernel/include/cordon.h"
#include "kernel/ports/runtime.h"
#include "kernel/report/heap_reports.h"
#include "kernel/report/keep_going.h"
#include "kernel/report/verdict.h"

/* Weak, as the one public name without a prefix: a program may have its own. */
PUBLIC WEAK bool check_access(const volatile void *address, size_t size, enum cordon_access kind)
{
    enum action action = kind == CORDON_WRITE ? ACTION_WRITE : ACTION_READ;
    return check_access_at(address_of(address), size, action, CALLER);
}

PUBLIC struct cordon_stats cordon_stats(void)
{
    struct totals totals;
    port_ensure_started();
    manager_totals(default_manager, &totals);
    return (struct cordon_stats){
        .limit = totals.bounds.limit,
        .carved = totals.bounds.bump - totals.bounds.base,
        .budget = totals.bounds.budget,
        .payload = totals.payload,
        .largest_hole = totals.largest_hole,
        .allocated_blocks = totals.blocks[BLOCK_ALLOCATED],
        .allocated_bytes = totals.bytes[BLOCK_ALLOCATED],
        .quarantined_blocks = totals.blocks[BLOCK_QUARANTINED],
        .quarantined_bytes = totals.bytes[BLOCK_QUARANTINED],
        .reusable_blocks = totals.blocks[BLOCK_REUSABLE],
        .reusable_bytes = totals.bytes[BLOCK_REUSABLE],
    };
}

PUBLIC bool cordon_check_heap(void)
{
    port_ensure_started();
    keep_going_undo();
    return default_manager->ops->check(default_manager, CALLER);
}

__attribute__((used)) static unsigned report_leaks_with(int unused,
                                                        const struct registers *registers)
{
    (void)unused;
    port_ensure_started();
    return report_leaks(default_manager, &(struct roots){registers, core_main_stack_pointer()},
                        false);
}

PUBLIC __attribute__((naked)) unsigned cordon_report_leaks(void)
{
    CORE_CALL_WITH_REGISTERS(report_leaks_with);
}

PUBLIC bool cordon_set_quarantine(long bytes)
{
    port_ensure_started();
    struct guarded *heap = as_guarded(default_manager);
    if (bytes < 0 || !heap)
        return false;
    guarded_set_budget(heap, (bytes_t)bytes, CALLER);
    return true;
}
