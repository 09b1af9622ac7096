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

COLD static void *fail(struct manager *manager, bytes_t size, site_t site)
{
    if (manager == default_manager && !has_failed) {
        has_failed = true;
        report_full(manager, size, site);
    }
    errno = ENOMEM;
    return NULL;
}

void *allocate_from(struct manager *manager, bytes_t size, bytes_t align, site_t site)
{
    if (unlikely(observers))
        manager = observers_before(manager, 0, size, site);
    if (!manager)
        manager = default_manager;
    addr_t start = manager->ops->alloc(manager, size, align, site);
    if (unlikely(!start))
        return fail(manager, size, site);
    if (unlikely(observers))
        observers_after(&(struct heap_call){manager, 0, start, size, site});
    return pointer_to(start);
}

void release(void *pointer, site_t site)
{
    if (!pointer)
        return;
    if (unlikely(observers))
        (void)observers_before(NULL, address_of(pointer), 0, site);
    struct manager *manager = manager_of(address_of(pointer));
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
    addr_t old = address_of(pointer);
    if (observers)
        (void)observers_before(NULL, old, size, site);
    bool full = false;
    struct manager *manager = manager_of(old);
    addr_t start = manager_realloc(manager, old, size, site, &full);
    if (observers && start)
        observers_after(&(struct heap_call){manager, old, start, size, site});
    return full ? fail(manager, size, site) : pointer_to(start);
}

/* The settings of a textbook allocator, unless the program has its own. */
PUBLIC WEAK const char cordon_heap_settings[] = "";
