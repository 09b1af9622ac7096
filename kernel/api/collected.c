/* The collector, for a program. */
#include <errno.h>

#include "hal/mem.h"
#include "heap/objects/gc.h"
#include "heap/shadow/check_access.h"
#include "kernel/api/managers.h"
#include "kernel/api/scope.h"
#include "kernel/ports/runtime.h"

enum {
    NURSERY_SHARE = 8, /* of the region */
    LARGEST_NURSERY = 65536,
};

static struct gc *collected;

static void forget(void)
{
    collected = NULL;
}

static struct gc *heap(void)
{
    static struct reset_hook hook = {.forget = forget};
    if (unlikely(!collected)) {
        collected = manager_state_pages(sizeof *collected);
        gc_init(collected, (struct root **)&scopes.roots);
        runtime_on_reset(&hook);
    }
    return collected;
}

static void map_nursery(struct gc *gc)
{
    bytes_t size = MIN((mem_region().end - mem_region().start) / NURSERY_SHARE, LARGEST_NURSERY);
    addr_t start = mem_map(size);
    if (start && !gc_use_spaces(gc, (struct range){start, start + size}))
        mem_unmap(start, size);
}

PUBLIC void *cordon_gc_region(void)
{
    return heap();
}

PUBLIC bool cordon_gc_use_spaces(void *buffer, size_t size)
{
    struct gc *gc = heap();
    return !gc->nursery.end && check_access_at(address_of(buffer), size, ACTION_WRITE, CALLER) &&
           gc_use_spaces(gc, (struct range){address_of(buffer), address_of(buffer) + size});
}

PUBLIC void *cordon_gc_new(const struct cordon_type *type)
{
    struct gc *gc = heap();
    if (unlikely(!gc->nursery.end))
        map_nursery(gc);
    addr_t object = gc_new(gc, (const struct type *)type, CALLER);
    if (!object)
        errno = ENOMEM;
    return pointer_to(object);
}

PUBLIC void cordon_gc_set(void *object, void *slot, const void *value)
{
    addr_t holder = address_of(object);
    if (!typed_check_store(address_of(slot), address_of(value), CALLER))
        return;
    if (gc_is_object(holder) && type_of(holder) == &untyped && gc_is_object(address_of(value)))
        finding_raise_damage("the collector cannot see a pointer in bytes that have no type",
                             address_of(slot), CALLER);
    gc_write(heap(), holder, slot, address_of(value));
}

PUBLIC void cordon_gc_pin(const void *object)
{
    addr_t address = address_of(object);
    struct manager *manager = &heap()->old.manager;
    struct block block;
    if (!check_access_at(address, 1, ACTION_READ, CALLER))
        return;
    if (!gc_is_object(address) && manager_of(address) == manager &&
        manager_locate(manager, address, &block))
        address = block.start; /* a pointer to a member pins the whole */
    gc_pin(collected, address);
}

PUBLIC bool cordon_gc_collect_young(void)
{
    struct range to = heap()->spare;
    return gc_collect_young(collected, &to, CALLER);
}

PUBLIC void cordon_gc_collect(void)
{
    gc_collect_all(heap(), CALLER);
}

PUBLIC void cordon_gc_compact(void)
{
    gc_compact(heap(), CALLER);
}

PUBLIC bool cordon_gc_validate(void)
{
    struct manager *manager = &heap()->old.manager;
    return manager->ops->check(manager, CALLER);
}
