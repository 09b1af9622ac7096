/* The old generation's mark and sweep, the choice of when to collect, and validation. */
#include "heap/objects/gc.h"
#include "heap/watcher.h"

#include "heap/finding.h"

enum {
    SMALLEST_SPACE = 64,
    LEAST_THRESHOLD = 1024,
};

static struct gc *heap_of(struct manager *self)
{
    ASSERT(self->kind == MANAGER_GC);
    return CONTAINER_OF(self, struct gc, old.manager);
}

bool gc_use_spaces(struct gc *gc, struct range memory)
{
    memory = (struct range){round_up(memory.start, GRANULE), round_down(memory.end, GRANULE)};
    addr_t start = memory.start + sizeof(struct span);
    if (gc->nursery.end || !is_shadowed(start) || memory.end > layout_ram().end ||
        memory.end < start + 2 * (SMALLEST_SPACE + GRANULE))
        return false;
    (void)span_create(memory, &gc->old.manager);
    bytes_t half = round_down((memory.end - start) / 2, GRANULE);
    gc->nursery = (struct range){start, memory.end};
    gc->young = (struct range){start, start + half - GRANULE}; /* a red zone follows each */
    gc->spare = (struct range){start + half, start + 2 * half - GRANULE};
    gc->bump = start;
    return true;
}

static void walk(struct manager *self, block_visitor *visit, void *context)
{
    gc_walk_nursery(heap_of(self), visit, context);
    store_walk(self, visit, context);
}

static void sweep(const struct block *block, void *context)
{
    struct gc *gc = context;
    addr_t object = block->start;
    if (block->state != BLOCK_ALLOCATED || TYPE_WORD(object) & FLAG_MARKED)
        return;
    if (range_holds(gc->nursery, object)) {
        gc->pinned -= !gc_is_young(object);
        shadow_poison(object, block->size, SHADOW_FREED);
        watch_change(CHANGE_REUSABLE, object, gc->collected_at);
    } else {
        store_free(&gc->old, object, gc->collected_at);
    }
}

/* Marking takes over the words that hold the remembered set, so the set is built anew. */
void gc_collect_all(struct gc *gc, site_t site)
{
    struct marking marking;
    mark_begin(&marking, gc_is_object, *gc->roots);
    mark_finish(&marking);
    gc->collected_at = site;
    walk(&gc->old.manager, sweep, gc);
    gc->remembered = 0;
    gc->is_crowded = false;
    for (addr_t object = marking.first, next; object; object = next) {
        next = mark_clear(object);
        gc_remember_fields(gc, object);
    }
    gc->old_threshold = MAX(2 * gc->old.used, gc->nursery.end - gc->nursery.start);
    gc->old_threshold = MAX(gc->old_threshold, LEAST_THRESHOLD);
}

void gc_remember_anew(const struct block *block, void *gc)
{
    if (block->state != BLOCK_ALLOCATED)
        return;
    LINK(block->start) = 0;
    gc_remember_fields(gc, block->start);
}

bytes_t gc_measure(struct gc *gc, struct marking *marking)
{
    bytes_t total = 0, size;
    mark_finish(marking);
    for (addr_t object = marking->first; object; object = mark_clear(object))
        total += gc->old.manager.ops->size_of(&gc->old.manager, object, &size) ? size : 0;
    gc->remembered = 0;
    (gc->pinned ? walk : store_walk)(&gc->old.manager, gc_remember_anew, gc);
    return total;
}

/* Survivors that fill half of the space would be copied again and again: they become old. */
static void make_room(struct gc *gc, site_t site)
{
    struct range to = gc->spare;
    if (gc_collect_young(gc, &to, site) && gc->bump - to.start <= (to.end - to.start) / 2)
        return;
    if (gc->old.used > gc->old_threshold || !gc_collect_young(gc, NULL, site)) {
        gc_collect_all(gc, site);
        (void)gc_collect_young(gc, NULL, site);
    }
}

/* 0 if there is no room, or the old objects are due for a collection. */
static addr_t new_old_unless_due(struct gc *gc, const struct type *type, site_t site)
{
    if (gc->old.used > gc->old_threshold)
        return 0;
    return store_alloc(&gc->old, type, type->size, MIN_ALIGN, site);
}

addr_t gc_new(struct gc *gc, const struct type *type, site_t site)
{
    addr_t object = 0;
    if (gc_is_small(gc, type->size) && !(object = gc_new_young(gc, type, site))) {
        /* Collecting again for each object would cost much, and gain nothing. */
        if (gc->is_crowded && (object = new_old_unless_due(gc, type, site)))
            return object;
        make_room(gc, site);
        object = gc_new_young(gc, type, site);
        gc->is_crowded = !object;
    }
    if (!object)
        object = new_old_unless_due(gc, type, site);
    if (!object) {
        gc_collect_all(gc, site);
        object = store_alloc(&gc->old, type, type->size, MIN_ALIGN, site);
    }
    return object;
}

struct validation {
    struct gc *gc;
    site_t site;
    bool failed;
};

/* `object` is 0 for a root. */
static void validate_slot(struct validation *validation, addr_t object, const addr_t *slot)
{
    struct gc *gc = validation->gc;
    addr_t value = *slot;
    bool ours = range_holds(gc->nursery, value) || store_holds(&gc->old, value);
    if (validation->failed || !ours)
        return;
    if (!gc_is_object(value) && *shadow_of(value) != SHADOW_FREED) {
        validation->failed = true;
        finding_raise_damage("a root or field points into the middle of an object",
                             address_of(slot), validation->site);
    } else if (!gc_is_object(value)) {
        validation->failed = true;
        finding_raise(&(struct finding){FINDING_USE_AFTER_FREE, ACTION_OTHER, validation->site,
                                        address_of(slot), .culprit = value,
                                        .detail = "a dangling pointer is stored"});
    } else if (object && !gc_is_young(object) && gc_is_young(value) &&
               !gc_is_remembered(object, slot)) {
        validation->failed = true;
        finding_raise_damage("a write skipped the barrier", address_of(slot), validation->site);
    }
}

static void validate_object(const struct block *block, void *context)
{
    if (block->state == BLOCK_ALLOCATED)
        EACH_SLOT (slot, block->start)
            validate_slot(context, block->start, slot);
}

static bool check(struct manager *self, site_t site)
{
    struct validation validation = {heap_of(self), site, !store_check(self, site)};
    for (const struct root *root = *validation.gc->roots; root; root = root->next)
        validate_slot(&validation, 0, root->slot);
    walk(self, validate_object, &validation);
    return !validation.failed;
}

static addr_t allocate(struct manager *self, bytes_t size, bytes_t align, site_t site)
{
    return store_alloc(as_store(self), &untyped, size, align, site);
}

static bool size_of(struct manager *self, addr_t start, bytes_t *size)
{
    if (!range_holds(heap_of(self)->nursery, start) || !gc_is_object(start))
        return store_size_of(self, start, size);
    *size = type_of(start)->size;
    return true;
}

/* Only plain bytes may be freed by hand. */
static void free_by_hand(struct manager *self, addr_t start, site_t site)
{
    if (gc_is_object(start) && type_of(start) == &untyped)
        store_free(as_store(self), start, site);
    else
        store_refuse_free(as_store(self), start, site);
}

static void adopt(struct manager *self, addr_t start, const struct type *type)
{
    TYPE_WORD(start) = address_of(type);
    gc_remember_fields(heap_of(self), start);
}

static bool collect_all(struct manager *self, site_t site)
{
    gc_collect_all(heap_of(self), site);
    return true;
}

void gc_init(struct gc *gc, struct root **roots)
{
    static const struct manager_ops ops = {
        .name = "gc",
        .guards = true,
        .alloc = allocate,
        .free = free_by_hand,
        .size_of = size_of,
        .walk = walk,
        .bounds = store_bounds,
        .check = check,
        .adopt = adopt,
        .collect = collect_all,
    };
    *gc = (struct gc){{{&ops, MANAGER_GC}, SHADOW_COLLECTED, .grows = true},
                      roots,
                      .old_threshold = LEAST_THRESHOLD};
}
