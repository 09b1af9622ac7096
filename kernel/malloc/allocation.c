#include "kernel/malloc/allocation.h"

#include <errno.h>

#include "hal/mem.h"
#include "kernel/malloc/observers.h"
#include "kernel/ports/settings.h"
#include "kernel/report/heap_reports.h"

static bool has_failed;

void allocation_start(void)
{
    struct range space = mem_region();
    if (SETTING(heap_size) && SETTING(heap_size) < space.end - space.start)
        space.end = space.start + round_down(MAX(SETTING(heap_size), MEM_PAGE), MIN_ALIGN);
    observers = NULL; /* the only one so far is that which starts the heap */
    has_failed = false;
    default_manager = default_heap_start(space);
}

COLD static void *refuse(void)
{
    errno = ENOMEM;
    return NULL;
}

COLD static void *fail(struct manager *manager, bytes_t size, site_t site)
{
    if ((manager == default_manager || manager->kind == MANAGER_RTOS) && !has_failed) {
        has_failed = true;
        report_full(manager, size, site);
    }
    return refuse();
}

void *allocate_from(struct manager *manager, bytes_t size, bytes_t align, site_t site)
{
    struct heap_call call = {manager, 0, 0, size, site, .is_choosy = manager};
    if (unlikely(!observers_allocate(&call, align)))
        return call.is_refused ? refuse() : fail(call.manager, size, site);
    return pointer_to(call.start);
}

void release_to(struct manager *manager, void *pointer, site_t site)
{
    if (!pointer)
        return;
    struct heap_call call = {manager, address_of(pointer), 0, 0, site};
    if (observers)
        observers_before(&call);
    if (!manager)
        manager = manager_of(call.old);
    if (!call.is_refused)
        manager->ops->free(manager, call.old, call.site);
}

void *reallocate(void *pointer, bytes_t size, site_t site)
{
    if (!pointer)
        return allocate(size, MIN_ALIGN, site);
    if (!size) {
        release(pointer, site);
        return NULL;
    }
    struct heap_call call = {NULL, address_of(pointer), 0, size, site};
    if (observers)
        observers_before(&call);
    if (call.is_refused)
        return refuse();
    bool full = false;
    call.manager = manager_of(call.old);
    call.start = manager_realloc(call.manager, call.old, size, call.site, &full);
    if (observers && call.start)
        observers_after(&call);
    return full ? fail(call.manager, size, site) : pointer_to(call.start);
}

/* The settings of a textbook allocator, unless the program has its own. */
PUBLIC WEAK const char cordon_heap_settings[] = "";
