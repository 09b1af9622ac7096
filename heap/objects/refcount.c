#include "heap/objects/refcount.h"

#include "heap/finding.h"

enum {
    FLAG_QUEUED = FLAG_MANAGERS
};

static struct refcount *heap_of(struct manager *self)
{
    ASSERT(self->kind == MANAGER_REFCOUNT);
    return CONTAINER_OF(self, struct refcount, store.manager);
}

bool refcount_is_queued(addr_t object)
{
    return TYPE_WORD(object) & FLAG_QUEUED;
}

unsigned refcount_of(addr_t object)
{
    return refcount_is_queued(object) ? 0 : COUNT_OF(object);
}

static bool is_counted(addr_t pointer)
{
    return typed_is(pointer, SHADOW_COUNTED) && !refcount_is_queued(pointer);
}

addr_t refcount_new(struct refcount *heap, const struct type *type, site_t site)
{
    return store_alloc(&heap->store, type, type->size, MIN_ALIGN, site);
}

void refcount_check_release(struct refcount *heap, addr_t pointer, site_t site)
{
    if (store_has_freed(&heap->store, pointer))
        finding_raise_at(FINDING_DOUBLE_FREE, ACTION_FREE, pointer, site);
}

static void release(struct refcount *heap, addr_t pointer)
{
    if (!is_counted(pointer) || COUNT_OF(pointer) == 0)
        return;
    if (--COUNT_OF(pointer) == 0) {
        TYPE_WORD(pointer) |= FLAG_QUEUED;
        *heap->queue_tail = pointer;
        heap->queue_tail = &LINK(pointer);
    }
    if (heap->on_release)
        heap->on_release(pointer);
}

bool refcount_assign(struct refcount *heap, addr_t *slot, addr_t value)
{
    addr_t old = *slot;
    if (value == old)
        return true;
    if (typed_is(value, SHADOW_COUNTED)) {
        if (refcount_is_queued(value) || COUNT_OF(value) >= heap->max_count)
            return false;
        COUNT_OF(value)++; /* first: the old value may be all that keeps the new one alive */
    }
    *slot = value;
    release(heap, old);
    return true;
}

bool refcount_process(struct refcount *heap, site_t site)
{
    addr_t object = heap->queue;
    if (!object)
        return false;
    if (!(heap->queue = LINK(object)))
        heap->queue_tail = &heap->queue;
    EACH_SLOT (slot, object) {
        refcount_check_release(heap, *slot, site);
        release(heap, *slot);
    }
    store_free(&heap->store, object, site);
    return true;
}

/* Recounting takes each slot's share off the counts, looks at what is left, and puts it back. */
struct audit {
    struct refcount *heap;
    void (*step)(struct audit *audit, const struct block *block);
    unsigned share; /* 1 or -1 */
    bool strict;
    addr_t wrong;
    struct marking marking;
    block_visitor *visit;
    void *context;
};

static void step_if_live(const struct block *block, void *context)
{
    struct audit *audit = context;
    if (block->state == BLOCK_ALLOCATED)
        audit->step(audit, block);
}

static void each_object(struct audit *audit, void (*step)(struct audit *, const struct block *))
{
    audit->step = step;
    store_walk(&audit->heap->store.manager, step_if_live, audit);
}

static void count_fields(struct audit *audit, const struct block *block)
{
    EACH_SLOT (slot, block->start)
        if (is_counted(*slot))
            COUNT_OF(*slot) += audit->share;
}

static void count_slots(struct audit *audit, int share)
{
    audit->share = (unsigned)share;
    for (const struct root *root = *audit->heap->roots; root; root = root->next)
        if (is_counted(*root->slot))
            COUNT_OF(*root->slot) += audit->share;
    each_object(audit, count_fields);
}

static void compare(struct audit *audit, const struct block *block)
{
    bool is_in_channel = block->size && *shadow_of(block->start) == SHADOW_SENT;
    int left = (int)refcount_of(block->start) - is_in_channel;
    if (!audit->wrong && (audit->strict ? left != 0 : left < 0))
        audit->wrong = block->start;
}

addr_t refcount_recount(struct refcount *heap, bool strict)
{
    struct audit audit = {heap, .strict = strict};
    count_slots(&audit, -1);
    each_object(&audit, compare);
    count_slots(&audit, 1);
    return audit.wrong;
}

/* With the shares off, a word that is not zero is a queue link, or a hold from outside. Those
 * objects are as good as roots. The others' words are free to link the marking. */
static bool is_held_only_from_inside(addr_t pointer)
{
    return is_counted(pointer) && COUNT_OF(pointer) == 0;
}

static bool is_reached(addr_t object)
{
    return TYPE_WORD(object) & FLAG_MARKED || !is_held_only_from_inside(object);
}

static void mark_from_outside(struct audit *audit, const struct block *block)
{
    if (is_reached(block->start))
        EACH_SLOT (slot, block->start)
            mark_reach(&audit->marking, *slot);
}

static void visit_if_unreached(struct audit *audit, const struct block *block)
{
    if (!is_reached(block->start))
        audit->visit(block, audit->context);
}

void refcount_visit_leaked(struct refcount *heap, block_visitor *visit, void *context)
{
    struct audit audit = {heap, .visit = visit, .context = context};
    count_slots(&audit, -1);
    mark_begin(&audit.marking, is_held_only_from_inside, *heap->roots);
    each_object(&audit, mark_from_outside);
    mark_finish(&audit.marking);
    each_object(&audit, visit_if_unreached);
    for (addr_t object = audit.marking.first; object;)
        object = mark_clear(object);
    count_slots(&audit, 1);
}

struct sweep {
    struct refcount *heap;
    site_t site;
};

/* Its shares are off the counts already, and are not put back. */
static void sweep_one(const struct block *block, void *context)
{
    const struct sweep *sweep = context;
    store_free(&sweep->heap->store, block->start, sweep->site);
}

static bool mark_and_sweep(struct manager *self, site_t site)
{
    struct refcount *heap = heap_of(self);
    refcount_visit_leaked(heap, sweep_one, &(struct sweep){heap, site});
    return true;
}

static addr_t allocate(struct manager *self, bytes_t size, bytes_t align, site_t site)
{
    return store_alloc(as_store(self), &untyped, size, align, site);
}

/* Only an object that no slot holds may be freed by hand. It lets go of its fields. */
static void free_by_hand(struct manager *self, addr_t start, site_t site)
{
    if (!is_counted(start) || COUNT_OF(start)) {
        store_refuse_free(as_store(self), start, site);
        return;
    }
    COUNT_OF(start) = 1;
    release(heap_of(self), start);
    while (refcount_process(heap_of(self), site)) {
    }
}

static void adopt(struct manager *self, addr_t start, const struct type *type)
{
    (void)self;
    TYPE_WORD(start) = address_of(type);
    EACH_SLOT (slot, start)
        if (is_counted(*slot))
            COUNT_OF(*slot)++;
}

static bool check(struct manager *self, site_t site)
{
    if (!store_check(self, site))
        return false;
    addr_t wrong = refcount_recount(heap_of(self), false);
    if (wrong)
        finding_raise_damage("more slots point to an object than its count says", wrong, site);
    return !wrong;
}

void refcount_init(struct refcount *heap, struct root **roots)
{
    static const struct manager_ops ops = {
        .name = "refcount",
        .guards = true,
        .alloc = allocate,
        .free = free_by_hand,
        .size_of = store_size_of,
        .walk = store_walk,
        .bounds = store_bounds,
        .check = check,
        .adopt = adopt,
        .collect = mark_and_sweep,
    };
    *heap = (struct refcount){{{&ops, MANAGER_REFCOUNT}, SHADOW_COUNTED, .grows = true},
                              roots,
                              0,
                              &heap->queue,
                              .max_count = INT32_MAX};
}
