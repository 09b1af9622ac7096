/* The public functions that work on any manager. */
#include "kernel/api/managers.h"

#include <errno.h>

#include "hal/mem.h"
#include "heap/objects/promote.h"
#include "heap/objects/typed.h"
#include "heap/span.h"
#include "kernel/include/cordon.h"
#include "kernel/malloc/allocation.h"
#include "kernel/ports/runtime.h"
#include "kernel/report/verdict.h"

_Static_assert(sizeof(struct cordon_type) == sizeof(struct type) &&
                   offsetof(struct cordon_type, fields) == offsetof(struct type, fields) &&
                   offsetof(struct cordon_field, target) == offsetof(struct field, target),
               "the public description of a type is the heap's");

struct manager *manager_named_by(const void *memory)
{
    port_ensure_started();
    if (!memory)
        return default_manager;
    /* A span may start exactly where a block of the default heap does. */
    addr_t address = round_down(address_of(memory), GRANULE);
    struct span *span = shadow_marks(address + GRANULE, SHADOW_SPAN) ? span_of(address) : NULL;
    return span ? span->owner : manager_of(address_of(memory));
}

void *manager_state_pages(bytes_t size)
{
    port_ensure_started();
    size = round_up(sizeof(struct span) + size, MEM_PAGE);
    addr_t start = mem_map(size);
    if (!start)
        verdict_refuse("there is no room to start a manager");
    void *state = pointer_to(start + sizeof(struct span));
    (void)span_create((struct range){start, start + size}, state);
    return state;
}

PUBLIC void *cordon_alloc(const void *memory, size_t size)
{
    return allocate_from(manager_named_by(memory), size, MIN_ALIGN, CALLER);
}

static void *promote_to(const void *object, const struct cordon_type *type, const void *memory,
                        site_t site)
{
    if (!object)
        return NULL;
    addr_t copy =
        promote(address_of(object), (const struct type *)type, manager_named_by(memory), site);
    if (!copy)
        errno = ENOMEM;
    return pointer_to(copy);
}

PUBLIC void *cordon_promote(const void *object, const void *memory)
{
    return promote_to(object, NULL, memory, CALLER);
}

PUBLIC void *cordon_promote_deep(const void *object, const struct cordon_type *type,
                                 const void *memory)
{
    return promote_to(object, type, memory, CALLER);
}

bytes_t manager_bytes_used(const void *memory)
{
    struct manager *manager = manager_named_by(memory);
    struct totals totals;
    if (manager->ops->used)
        return manager->ops->used(manager);
    manager_totals(manager, &totals);
    return totals.payload;
}

PUBLIC size_t cordon_used(const void *memory)
{
    return manager_bytes_used(memory);
}
