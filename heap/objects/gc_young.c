/* The young generation: bump allocation, the write barrier, and the copying collection. */
#include <string.h>

#include "heap/objects/gc.h"
#include "heap/watcher.h"

/* An old object's word holds one bit for each remembered slot, and above them the next object
 * that has any. Slots 32 bytes apart share a bit. So the remembered set can never be full. */
enum {
    SLOT_BITS = 8
};

static unsigned bit_of(addr_t object, const addr_t *slot)
{
    return 1U << (address_of(slot) - object) / 4 % SLOT_BITS;
}

bool gc_is_remembered(addr_t object, const addr_t *slot)
{
    return gc_is_old(object) && LINK(object) & bit_of(object, slot);
}

static addr_t next_remembered(addr_t object)
{
    unsigned granule = LINK(object) >> SLOT_BITS;
    return granule ? layout_ram().start + granule * GRANULE : 0;
}

static void remember(struct gc *gc, addr_t object, const addr_t *slot)
{
    if (!LINK(object)) {
        if (gc->remembered)
            LINK(object) = (gc->remembered - layout_ram().start) / GRANULE << SLOT_BITS;
        gc->remembered = object;
    }
    LINK(object) |= bit_of(object, slot);
}

void gc_write(struct gc *gc, addr_t object, addr_t *slot, addr_t value)
{
    *slot = value;
    if (range_holds(gc->young, value) && gc_is_object(object) && gc_is_old(object) &&
        gc_is_young(value))
        remember(gc, object, slot);
}

void gc_remember_fields(struct gc *gc, addr_t object)
{
    EACH_SLOT (slot, object)
        gc_write(gc, object, slot, *slot);
}

void gc_pin(struct gc *gc, addr_t object)
{
    if (!gc_is_object(object))
        return;
    gc->pinned += gc_is_young(object);
    TYPE_WORD(object) |= FLAG_PINNED;
    gc_remember_fields(gc, object);
}

static addr_t end_of(addr_t object)
{
    return object + round_up(type_of(object)->size, GRANULE);
}

/* The next object, live or dead, whose header lies from `from` up to `end`. */
static addr_t next_object(addr_t from, addr_t end)
{
    addr_t header = shadow_find_above(from, end, SHADOW_COLLECTED);
    return header ? header + TYPED_HEADER : 0;
}

/* Where an object would go at `*bump`, passing over pinned ones; 0 if that is beyond `end`.
 * Changes nothing but `*bump`. */
HOT addr_t find_place(const struct gc *gc, addr_t *bump, addr_t end, const struct type *type)
{
    bytes_t size = TYPED_HEADER + round_up(type->size, GRANULE);
    addr_t place = *bump;
    for (addr_t at = place; gc->pinned && (at = next_object(at, MIN(place + size, end)));)
        if (gc_is_object(at))
            place = at = end_of(at);
    if (place > end || size > end - place)
        return 0;
    *bump = place + size;
    return place + TYPED_HEADER;
}

/* What follows may be a dead object's poison, which would turn an overflow into a stale use. */
HOT void open_object(addr_t object, const struct type *type, addr_t end)
{
    TYPE_WORD(object) = address_of(type);
    LINK(object) = 0;
    *shadow_of(object - TYPED_HEADER) = SHADOW_COLLECTED;
    shadow_open(object, type->size);
    if (end_of(object) < end && *shadow_of(end_of(object)) == SHADOW_FREED)
        *shadow_of(end_of(object)) = SHADOW_RED_ZONE;
}

addr_t gc_new_young(struct gc *gc, const struct type *type, site_t site)
{
    addr_t object = find_place(gc, &gc->bump, gc->young.end, type);
    if (object) {
        open_object(object, type, gc->young.end);
        memset(pointer_to(object), 0, type->size);
        watch_allocated(object, type->size, TYPED_HEADER, site);
    }
    return object;
}

/* Step 1: from the roots, then the remembered slots, then breadth first through young objects. */
static addr_t mark_survivors(struct gc *gc)
{
    struct marking marking;
    mark_begin(&marking, gc_is_young, *gc->roots);
    for (addr_t object = gc->remembered; object; object = next_remembered(object))
        EACH_SLOT (slot, object)
            if (gc_is_remembered(object, slot))
                mark_reach(&marking, *slot);
    mark_finish(&marking);
    return marking.first;
}

/* Step 2: a dry run. */
static bool would_fit(const struct gc *gc, addr_t survivors, struct range to)
{
    for (addr_t object = survivors; object; object = LINK(object))
        if (!find_place(gc, &to.start, to.end, type_of(object)))
            return false;
    return true;
}

/* Step 3: each survivor's word comes to hold its copy's address, and the copy's the old link.
 * Returns the survivor for which the old generation had no room, or 0. */
static addr_t copy_survivors(struct gc *gc, addr_t survivors, struct range *to, site_t site)
{
    for (addr_t object = survivors, copy; object; object = LINK(copy)) {
        const struct type *type = type_of(object);
        if (to) {
            copy = find_place(gc, &to->start, to->end, type);
            open_object(copy, type, to->end);
            watch_allocated(copy, type->size, TYPED_HEADER, site);
        } else if (!(copy = store_alloc(&gc->old, type, type->size, MIN_ALIGN, site))) {
            return object;
        }
        memcpy(pointer_to(copy), pointer_to(object), type->size);
        LINK(copy) = LINK(object);
        LINK(object) = copy;
    }
    return 0;
}

static void take_back(struct gc *gc, addr_t object, addr_t first_uncopied, site_t site)
{
    while (object != first_uncopied) {
        addr_t copy = mark_clear(object);
        object = LINK(copy);
        store_free(&gc->old, copy, site);
    }
    while (object)
        object = mark_clear(object);
}

static void forward(addr_t *slot)
{
    if (gc_is_young(*slot) && TYPE_WORD(*slot) & FLAG_MARKED)
        *slot = LINK(*slot);
}

/* Step 4. A slot stays remembered only if it still points to a young object. */
static void forward_slots(struct gc *gc, addr_t survivors)
{
    for (const struct root *root = *gc->roots; root; root = root->next)
        forward(root->slot);
    for (addr_t object = survivors; object;) {
        addr_t copy = LINK(object);
        EACH_SLOT (slot, copy)
            forward(slot);
        object = mark_clear(copy);
    }
    addr_t object = gc->remembered;
    for (gc->remembered = 0; object;) {
        addr_t next = next_remembered(object);
        unsigned bits = LINK(object);
        LINK(object) = 0;
        EACH_SLOT (slot, object) {
            if (!(bits & bit_of(object, slot)))
                continue;
            forward(slot);
            if (gc_is_young(*slot))
                remember(gc, object, slot);
        }
        object = next;
    }
}

bool gc_collect_young(struct gc *gc, const struct range *to, site_t site)
{
    struct range rest = to ? *to : gc->spare;
    addr_t survivors = mark_survivors(gc), uncopied = survivors;
    if (!to || would_fit(gc, survivors, *to))
        uncopied = copy_survivors(gc, survivors, to ? &rest : NULL, site);
    if (uncopied) {
        take_back(gc, survivors, uncopied, site);
        return false;
    }
    forward_slots(gc, survivors);

    /* Step 5: moved or dead, what is left behind is poisoned. */
    for (addr_t at = gc->young.start; (at = next_object(at, gc->bump));) {
        if (gc_is_young(at)) {
            shadow_poison(at, type_of(at)->size, SHADOW_FREED);
            watch_change(CHANGE_REUSABLE, at, site);
        }
    }
    struct range next = to ? *to : gc->spare;
    gc->spare = gc->young;
    gc->young = next;
    gc->bump = rest.start;
    gc->collected_at = site;
    return true;
}

void gc_walk_nursery(struct gc *gc, block_visitor *visit, void *context)
{
    for (addr_t at = gc->nursery.start, done = at; (at = next_object(at, gc->nursery.end));) {
        bool live = gc_is_object(at);
        if (!live && shadow_find_above(at, end_of(at), SHADOW_COLLECTED))
            continue; /* a dead object that a newer one overlaps */
        block_visit_reusable(done, at - TYPED_HEADER, visit, context);
        done = end_of(at);
        visit(&(struct block){live ? BLOCK_ALLOCATED : BLOCK_QUARANTINED,
                              {at - TYPED_HEADER, done},
                              at,
                              type_of(at)->size,
                              .freed = live ? NO_SITE : gc->collected_at},
              context);
        at = done;
    }
}
