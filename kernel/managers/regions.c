/* What works on the region of any manager. */
#include "kernel/managers/regions.h"

#include <errno.h>

#include "hal/mem.h"
#include "heap/objects/promote.h"
#include "heap/objects/typed.h"
#include "kernel/allocation.h"
#include "kernel/include/cordon.h"
#include "kernel/runtime.h"
#include "kernel/verdict.h"

_Static_assert(sizeof(struct cordon_type) == sizeof(struct type) &&
                   offsetof(struct cordon_type, fields) == offsetof(struct type, fields) &&
                   offsetof(struct cordon_field, target) == offsetof(struct field, target),
               "the public description of a type is the heap's");

struct manager *region_manager(const void *region)
{
    runtime_ensure_started();
    if (!region)
        return default_manager;
    /* A span may start exactly where a block of the default heap does. */
    addr_t address = round_down(address_of(region), GRANULE);
    struct span *span = shadow_marks(address + GRANULE, SHADOW_SPAN) ? span_of(address) : NULL;
    return span ? span->owner : manager_of(address_of(region));
}

void *region_for_state(bytes_t size)
{
    runtime_ensure_started();
    size = round_up(sizeof(struct span) + size, MEM_PAGE);
    addr_t start = mem_map(size);
    if (!start)
        verdict_refuse("there is no room to start a manager");
    if (!default_manager->ops->guards)
        allocation_detour(DETOUR_MIXED, true);
    void *state = pointer_to(start + sizeof(struct span));
    (void)span_create((struct range){start, start + size}, state);
    return state;
}

PUBLIC void *cordon_alloc(const void *region, size_t size)
{
    return allocate_from(region_manager(region), size, MIN_ALIGN, CALLER);
}

static void *promote_to(const void *object, const struct cordon_type *type, const void *region,
                        site_t site)
{
    if (!object)
        return NULL;
    addr_t copy =
        promote(address_of(object), (const struct type *)type, region_manager(region), site);
    if (!copy)
        errno = ENOMEM;
    return pointer_to(copy);
}

PUBLIC void *cordon_promote(const void *object, const void *region)
{
    return promote_to(object, NULL, region, CALLER);
}

PUBLIC void *cordon_promote_deep(const void *object, const struct cordon_type *type,
                                 const void *region)
{
    return promote_to(object, type, region, CALLER);
}

bytes_t region_used(const void *region)
{
    struct manager *manager = region_manager(region);
    struct totals totals;
    if (manager->ops->used)
        return manager->ops->used(manager);
    manager_totals(manager, &totals);
    return totals.payload;
}

PUBLIC size_t cordon_used(const void *region)
{
    return region_used(region);
}
