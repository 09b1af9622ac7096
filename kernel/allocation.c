#include "kernel/allocation.h"

#include <errno.h>

#include "hal/mem.h"
#include "heap/shadow.h"
#include "kernel/console.h"
#include "kernel/default_heap.h"
#include "kernel/keep_going.h"
#include "kernel/report/heap_reports.h"
#include "kernel/runtime.h"
#include "kernel/settings.h"
#include "kernel/verdict.h"

struct allocation allocation;

void allocation_detour(enum detour reason, bool on)
{
    irq_state state = irq_lock();
    allocation.detours = (uint8_t)(on ? allocation.detours | reason : allocation.detours & ~reason);
    default_heap_allow_short_cut(!allocation.detours);
    irq_unlock(state);
}

void allocation_start(void)
{
    struct range space = mem_region();
    if (SETTING(heap_size) && SETTING(heap_size) < space.end - space.start)
        space.end = space.start + round_down(MAX(SETTING(heap_size), MEM_PAGE), MIN_ALIGN);
    default_manager = default_heap_start(space);
    allocation = (struct allocation){0};
    allocation_detour(DETOUR_SETTINGS, SETTING(keep_going) || SETTING(record));

    if (!COMPACT && SETTING(keep_going))
        keep_going_start();

    const struct manager_ops *ops = default_manager->ops;
    if (ops->set_budget && SETTING(quarantine) != DEFAULT_BUDGET)
        ops->set_budget(default_manager, SETTING(quarantine), CALLER);
    if (ops->configure && cordon_heap_settings) {
        const char *problem = ops->configure(default_manager, cordon_heap_settings);
        if (problem)
            verdict_refuse(problem);
    }
}

/* Like a realloc: from `before`, if any, to `after`, if any. */
static void record(struct manager *manager, addr_t before, addr_t after, bytes_t size)
{
    if (!COMPACT && SETTING(record) && manager == default_manager) {
        irq_state state = irq_lock();
        console_print(CHANNEL_RECORD, "%x %x %x\n", before, after, size);
        irq_unlock(state);
    }
}

static void prepare(void)
{
    if (unlikely(!default_manager))
        runtime_ensure_started();
    if (!COMPACT && unlikely(allocation.detours & DETOUR_SETTINGS))
        keep_going_undo();
}

COLD static void *fail(struct manager *manager, bytes_t size, site_t site)
{
    if (manager == default_manager && !allocation.has_failed) {
        allocation.has_failed = true;
        report_full(manager, size, site);
    }
    errno = ENOMEM;
    return NULL;
}

/* What libc needs to exist at all is kept out of the program's heap. */
COLD static void *allocate_for_ever(bytes_t size)
{
    addr_t start = mem_map(size);
    if (start)
        shadow_open(start, size);
    return pointer_to(start);
}

void *allocate_from(struct manager *manager, bytes_t size, bytes_t align, site_t site)
{
    prepare();
    if (!COMPACT && unlikely(allocation.detours & DETOUR_LIBC_SETUP))
        return allocate_for_ever(size);
    if (!manager)
        manager = default_manager;
    addr_t start = manager->ops->alloc(manager, size, align, site);
    if (unlikely(!start))
        return fail(manager, size, site);
    record(manager, 0, start, size);
    return pointer_to(start);
}

void *allocate(bytes_t size, bytes_t align, site_t site)
{
    bool scoped = allocation.detours & DETOUR_SCOPE && !range_holds(layout_runtime(), site);
    return allocate_from(scoped ? allocation.scoped() : NULL, size, align, site);
}

void release(void *pointer, site_t site)
{
    if (!pointer)
        return;
    prepare();
    struct manager *manager = manager_of(address_of(pointer));
    record(manager, address_of(pointer), 0, 0);
    manager->ops->free(manager, address_of(pointer), site);
}

void *reallocate(void *pointer, bytes_t size, site_t site)
{
    if (!pointer)
        return allocate(size, MIN_ALIGN, site);
    if (!size) {
        release(pointer, site);
        return NULL;
    }
    prepare();
    bool full = false;
    struct manager *manager = manager_of(address_of(pointer));
    addr_t start = manager_realloc(manager, address_of(pointer), size, site, &full);
    if (start)
        record(manager, address_of(pointer), start, size);
    return full ? fail(manager, size, site) : pointer_to(start);
}
