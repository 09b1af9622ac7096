/* Reference counts, for a program. */
#include "kernel/api/counted.h"

#include <errno.h>

#include "heap/shadow/check_access.h"
#include "kernel/api/managers.h"
#include "kernel/api/scope.h"
#include "kernel/malloc/observers.h"
#include "kernel/ports/runtime.h"
#include "kernel/report/heap_reports.h"

static struct refcount *counted;

static void forget(void)
{
    counted = NULL;
}

static bool assign(addr_t *slot, addr_t value, site_t site)
{
    refcount_check_release(counted, *slot, site);
    bool done = refcount_assign(counted, slot, value);
    while (counted->queue)
        (void)refcount_process(counted, site);
    return done;
}

static void release_root(addr_t *slot, site_t site)
{
    if (typed_is(*slot, SHADOW_COUNTED))
        (void)assign(slot, 0, site);
    else
        refcount_check_release(counted, *slot, site);
}

static void leaked_objects(const void *heap, block_visitor *visit, void *context)
{
    refcount_visit_leaked((struct refcount *)heap, visit, context);
}

static void report_at_exit(void)
{
    if (counted->store.manager.ops->check(&counted->store.manager, CALLER))
        (void)report_leaked(&counted->store.manager, leaked_objects, counted, true);
}

static void tell_scheduler(addr_t object)
{
    if (tasks.scheduler)
        tasks.scheduler->forget_object(object);
}

/* NULL if there is no room to start it. */
static struct refcount *heap(void)
{
    static struct reset_hook hook = {.forget = forget};
    if (unlikely(!counted) && (counted = manager_state_pages(sizeof *counted))) {
        refcount_init(counted, (struct root **)&scopes.roots);
        counted->store.on_free = tell_scheduler;
        scopes.release_root = release_root;
        runtime_report_more_leaks = report_at_exit;
        runtime_on_reset(&hook);
    }
    return counted;
}

bool counted_validate(struct refcount *heap, site_t site)
{
    addr_t wrong = refcount_recount(heap, true);
    if (wrong)
        finding_raise_damage("a count differs from the slots that point to the object", wrong,
                             site);
    return !wrong && !report_leaked(&heap->store.manager, leaked_objects, heap, true);
}

PUBLIC void *cordon_rc_region(void)
{
    return manager_region(heap());
}

PUBLIC void *cordon_rc_new(const struct cordon_type *type)
{
    struct manager *manager = heap() ? &counted->store.manager : NULL;
    struct heap_call call = {manager, 0, 0, type->size, CALLER};
    if (manager && observers_allocate(&call, MIN_ALIGN))
        manager->ops->adopt(manager, call.start, (const struct type *)type);
    else
        errno = ENOMEM;
    return pointer_to(call.start);
}

PUBLIC bool cordon_rc_set(void *slot, const void *value)
{
    if (!typed_check_store(address_of(slot), address_of(value), CALLER))
        return false;
    if (counted)
        return assign(slot, address_of(value), CALLER);
    WORD(address_of(slot)) = address_of(value);
    return true;
}

PUBLIC unsigned cordon_rc_count(const void *object)
{
    bool live = check_access_at(address_of(object), 1, ACTION_READ, CALLER);
    return live && typed_is(address_of(object), SHADOW_COUNTED) ? refcount_of(address_of(object))
                                                                : 0;
}

PUBLIC bool cordon_rc_validate(void)
{
    return !counted || counted_validate(counted, CALLER);
}

PUBLIC void cordon_rc_sweep(void)
{
    if (counted)
        (void)counted->store.manager.ops->collect(&counted->store.manager, CALLER);
}
