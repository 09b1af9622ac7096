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

static bytes_t bytes_collected_for(const void *task)
{
    struct marking marking;
    mark_begin(&marking, gc_is_object, NULL);
    for (const struct cordon_scope *root = scopes.roots; root; root = root->next)
        if (root->task == task)
            mark_reach(&marking, WORD(address_of(root->subject)));
    return gc_measure(collected, &marking);
}

/* False if there is nothing to collect. */
static bool prepare_to_collect(void)
{
    if (collected && tasks.scheduler)
        tasks.scheduler->before_collection();
    return collected;
}

/* NULL if there is no room to start it. */
static struct gc *heap(void)
{
    static struct reset_hook hook = {.forget = forget};
    if (unlikely(!collected) && (collected = manager_state_pages(sizeof *collected))) {
        gc_init(collected, (struct root **)&scopes.roots);
        scopes.bytes_collected_for = bytes_collected_for;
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
    return manager_region(heap());
}

PUBLIC bool cordon_gc_use_spaces(void *buffer, size_t size)
{
    struct gc *gc = heap();
    return gc && !gc->nursery.end &&
           check_access_at(address_of(buffer), size, ACTION_WRITE, CALLER) &&
           gc_use_spaces(gc, (struct range){address_of(buffer), address_of(buffer) + size});
}

PUBLIC void *cordon_gc_new(const struct cordon_type *type)
{
    struct gc *gc = heap();
    if (gc && unlikely(!gc->nursery.end))
        map_nursery(gc);
    addr_t object = 0;
    if (gc && tasks.scheduler) {
        tasks.scheduler->before_object(type->size, gc->old.used + (gc->bump - gc->young.start),
                                       CALLER);
        if (gc_is_small(gc, type->size))
            object = gc_new_young(gc, (const struct type *)type, CALLER);
    }
    if (!object && prepare_to_collect())
        object = gc_new(gc, (const struct type *)type, CALLER);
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
    if (collected)
        gc_write(collected, holder, slot, address_of(value));
    else
        WORD(address_of(slot)) = address_of(value);
}

PUBLIC void cordon_gc_pin(const void *object)
{
    addr_t address = address_of(object);
    if (!check_access_at(address, 1, ACTION_READ, CALLER) || !collected)
        return;
    struct manager *manager = &collected->old.manager;
    struct block block;
    if (!gc_is_object(address) && manager_of(address) == manager &&
        manager_locate(manager, address, &block))
        address = block.start; /* a pointer to a member pins the whole */
    gc_pin(collected, address);
}

PUBLIC bool cordon_gc_collect_young(void)
{
    if (!prepare_to_collect())
        return true;
    struct range to = collected->spare;
    return gc_collect_young(collected, &to, CALLER);
}

PUBLIC void cordon_gc_collect(void)
{
    if (prepare_to_collect())
        gc_collect_all(collected, CALLER);
}

PUBLIC void cordon_gc_compact(void)
{
    if (prepare_to_collect())
        gc_compact(collected, CALLER);
}

PUBLIC bool cordon_gc_validate(void)
{
    return !collected || collected->old.manager.ops->check(&collected->old.manager, CALLER);
}
