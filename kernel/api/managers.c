/* The public functions that work on any manager. */
#include "kernel/api/managers.h"

#include <errno.h>

#include "hal/mem.h"
#include "heap/objects/promote.h"
#include "heap/objects/typed.h"
#include "heap/span.h"
#include "kernel/include/cordon.h"
#include "kernel/malloc/allocation.h"
#include "kernel/malloc/observers.h"
#include "kernel/malloc/retreat.h"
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
    retreat_allow();
    size = round_up(sizeof(struct span) + size, MEM_PAGE);
    addr_t start = mem_map(size);
    if (!start)
        return NULL;
    void *state = pointer_to(start + sizeof(struct span));
    (void)span_create((struct range){start, start + size}, state);
    return state;
}

void *manager_region(void *state)
{
    if (!state)
        verdict_refuse("there is no room to start a manager");
    return state;
}

PUBLIC void *cordon_alloc(const void *memory, size_t size)
{
    return allocate_from(manager_named_by(memory), size, MIN_ALIGN, CALLER);
}

/* A promotion's destination, by way of the observers. */
struct observed {
    struct manager manager, *real;
};

static addr_t observed_alloc(struct manager *self, bytes_t size, bytes_t align, site_t site)
{
    struct manager *real = ((struct observed *)self)->real;
    return observers_allocate(&(struct heap_call){real, 0, 0, size, site, .is_choosy = true},
                              align);
}

static void observed_discard(struct manager *self, addr_t start, site_t site)
{
    struct manager *real = ((struct observed *)self)->real;
    observers_before(&(struct heap_call){real, start, 0, 0, site});
    (real->ops->discard ? real->ops->discard : real->ops->free)(real, start, site);
}

static void observed_adopt(struct manager *self, addr_t start, const struct type *type)
{
    struct manager *real = ((struct observed *)self)->real;
    if (real->ops->adopt)
        real->ops->adopt(real, start, type);
}

addr_t manager_promote(addr_t start, const struct type *type, struct manager *to, site_t site)
{
    static const struct manager_ops ops = {
        .alloc = observed_alloc, .discard = observed_discard, .adopt = observed_adopt};
    struct observed observed = {{&ops}, to};
    return promote(start, type, observers ? &observed.manager : to, site);
}

static void *promote_to(const void *object, const struct cordon_type *type, const void *memory,
                        site_t site)
{
    if (!object)
        return NULL;
    addr_t copy = manager_promote(address_of(object), (const struct type *)type,
                                  manager_named_by(memory), site);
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
