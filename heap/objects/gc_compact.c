/* Compaction, in three passes: choose each old object's new place, update every pointer, and move.
 *
 * Objects slide upwards and keep their order, as the default heap grows from below. While memory
 * is plentiful they slide into fresh pages instead. No object then lands where another was, so
 * every stale pointer leads to a block in quarantine. */
#include "heap/guarded/move.h"
#include "heap/guarded/validate.h"
#include "heap/objects/gc.h"
#include "heap/watcher.h"

enum {
    PLENTY = 4 /* times the store's size, in memory that nobody has asked for */
};

static addr_t chunk_of_object(addr_t object)
{
    return chunk_of(object - TYPED_HEADER);
}

/* The highest object whose chunk starts below `chunk`; 0 if there is none. */
static addr_t object_below(const struct segment *segment, addr_t chunk)
{
    addr_t header = shadow_find_below(chunk, segment->heap.chunks.first, SHADOW_COLLECTED);
    return header ? header + TYPED_HEADER : 0;
}

/* From the highest to the lowest. */
#define EACH_OBJECT(object, segment)                                                               \
    for (addr_t(object) = object_below(segment, (segment)->heap.chunks.bump); (object);            \
         (object) = object_below(segment, chunk_of_object(object)))

/* Young and old. This is quicker than the manager's walk, as it trusts what has been checked. */
static void visit_objects(struct gc *gc, block_visitor *visit)
{
    gc_walk_nursery(gc, visit, gc);
    for (const struct segment *segment = gc->old.segments; segment; segment = segment->next)
        EACH_OBJECT (object, segment)
            visit(&(struct block){BLOCK_ALLOCATED, .start = object}, gc);
}

/* ---- The order of the segments */

static void sort_from_the_top(struct store *store)
{
    struct segment *unsorted = store->segments;
    for (store->segments = NULL; unsorted;) {
        struct segment *segment = unsorted, **link = &store->segments;
        unsorted = segment->next;
        while (address_of(*link) > address_of(segment))
            link = &(*link)->next;
        segment->next = *link;
        *link = segment;
    }
}

/* Pages that hold every object. Empty if memory is not plentiful. */
static struct range map_fresh_pages(const struct store *store)
{
    if (store->has_run_short || mem_untouched() / PLENTY < store->capacity)
        return (struct range){0};
    bytes_t size = SEGMENT_OVERHEAD + 2 * TAG_BYTES;
    for (const struct segment *segment = store->segments; segment; segment = segment->next)
        EACH_OBJECT (object, segment)
            size += chunk_size(chunk_of_object(object));
    addr_t start = mem_map_spare(size);
    return (struct range){start, start ? start + round_up(size, MEM_PAGE) : 0};
}

static void order_segments(struct store *store)
{
    struct range fresh = store->grows ? map_fresh_pages(store) : (struct range){0}, hole;
    while (store->grows && !fresh.start &&
           (hole = mem_map_hole(SEGMENT_OVERHEAD + SMALLEST_SEGMENT)).start)
        store_add_pages(store, hole); /* it may lie higher than the objects do */
    sort_from_the_top(store);
    if (fresh.start)
        store_add_pages(store, fresh);
    store->has_run_short = false;
}

/* ---- Pass 1: each object's word comes to hold its new address */

/* The next object goes just below `top`, if that leaves it above the next pinned one. */
struct cursor {
    struct segment *segment;
    addr_t top, pinned;
};

static struct cursor cursor_at(struct segment *segment, addr_t top)
{
    addr_t object = object_below(segment, top);
    while (object && !(TYPE_WORD(object) & FLAG_PINNED))
        object = object_below(segment, chunk_of_object(object));
    return (struct cursor){segment, top, object ? chunk_of_object(object) : 0};
}

static struct cursor cursor_at_top(struct segment *segment)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an object is still to be placed */
    return cursor_at(segment, segment->heap.chunks.limit);
}

/* This ends, because a chunk fits at least where it is now. */
static addr_t place(struct cursor *cursor, bytes_t size)
{
    for (;;) {
        struct segment *segment = cursor->segment;
        addr_t pinned = cursor->pinned;
        addr_t floor = pinned ? pinned + chunk_size(pinned) : segment->heap.chunks.first;
        if (cursor->top - floor >= size)
            return cursor->top -= size;
        *cursor = pinned ? cursor_at(segment, pinned) : cursor_at_top(segment->next);
    }
}

/* Returns the first segment that no object goes to, or NULL. */
static struct segment *choose_places(struct store *store)
{
    struct cursor cursor = cursor_at_top(store->segments);
    for (const struct segment *segment = store->segments; segment; segment = segment->next) {
        EACH_OBJECT (object, segment) {
            addr_t chunk = chunk_of_object(object);
            bool stays = TYPE_WORD(object) & FLAG_PINNED;
            LINK(object) = stays ? object : object + (place(&cursor, chunk_size(chunk)) - chunk);
        }
    }
    return cursor.segment->next;
}

/* ---- Pass 2. A slot may be listed twice, as in a union, so it is updated in two steps, each of
 * which can be repeated: it is aimed at the object's word, and then takes the value there. */

static void aim(addr_t *slot)
{
    if (gc_is_object(*slot) && gc_is_stored(*slot))
        *slot = address_of(&LINK(*slot));
}

static void follow(addr_t *slot)
{
    if (gc_is_object(*slot + sizeof(addr_t)))
        *slot = WORD(*slot);
}

static void update_fields(const struct block *block, void *unused)
{
    (void)unused;
    if (block->state != BLOCK_ALLOCATED)
        return;
    EACH_SLOT (slot, block->start)
        aim(slot);
    EACH_SLOT (slot, block->start)
        follow(slot);
}

static void update_pointers(struct gc *gc)
{
    for (const struct root *root = *gc->roots; root; root = root->next)
        aim(root->slot);
    for (const struct root *root = *gc->roots; root; root = root->next)
        follow(root->slot);
    visit_objects(gc, update_fields);
}

/* ---- Pass 3 */

static void slide(struct segment *segment)
{
    EACH_OBJECT (object, segment) {
        addr_t to = LINK(object) - TYPED_HEADER;
        guarded_move(&segment->heap, object - TYPED_HEADER, to);
        *shadow_of(to) = SHADOW_COLLECTED;
    }
}

/* Nothing lands in this segment, so each old place can wait in quarantine, whatever the budget. */
static void vacate(struct segment *segment, site_t site)
{
    struct guarded *heap = &segment->heap;
    bytes_t budget = heap->quarantine.budget;
    heap->quarantine.budget = heap->limit;
    EACH_OBJECT (object, segment) {
        addr_t to = LINK(object) - TYPED_HEADER;
        if (LINK(object) == object)
            continue;
        guarded_copy(heap, object - TYPED_HEADER, to);
        *shadow_of(to) = SHADOW_COLLECTED;
        guarded_free(heap, object - TYPED_HEADER, site);
        segment->objects--;
    }
    heap->quarantine.budget = budget;
}

/* Gives back the pages below a segment's lowest object. Returns where the segment now is. */
static struct segment *trim(struct store *store, struct segment *segment, struct range *space)
{
    addr_t lowest = shadow_find_above(space->start, space->end, SHADOW_COLLECTED);
    bytes_t spare = lowest ? round_down(chunk_of(lowest) - space->start, MEM_PAGE) : 0;
    if (!store->grows || !spare)
        return segment;
    addr_t start = space->start - SEGMENT_OVERHEAD;
    if (watcher)
        watcher_tell(CHANGE_CLEARED, space->start, spare, 0, NO_SITE);
    shadow_poison(start, spare, SHADOW_FREED);
    mem_unmap(start, spare);
    store->capacity -= spare;
    space->start += spare;
    struct span *span = span_create((struct range){start + spare, space->start}, &store->manager);
    span->end = space->end;
    return (struct segment *)(span + 1);
}

static struct segment *rebuild(struct store *store, struct segment *segment)
{
    const struct chunks *chunks = &segment->heap.chunks;
    struct range space = {chunks->first - TAG_BYTES, chunks->limit + TAG_BYTES};
    struct segment *next = segment->next;
    segment = trim(store, segment, &space);
    segment->objects = guarded_rebuild(&segment->heap, space);
    segment->heap.aligned_byte = TYPED_HEADER;
    segment->next = next;
    return segment;
}

static void move_objects(struct store *store, struct segment *first_vacated, site_t site)
{
    struct segment *segment = store->segments;
    for (; segment != first_vacated; segment = segment->next)
        slide(segment);
    for (; segment; segment = segment->next)
        vacate(segment, site);
    for (struct segment **link = &store->segments; *link != first_vacated; link = &(*link)->next)
        *link = rebuild(store, *link);
}

void gc_compact(struct gc *gc, site_t site)
{
    struct store *store = &gc->old;
    while (store->grows && store_unmap_empty(store)) {
        /* Or each compaction would leave one more behind. */
    }
    gc_collect_all(gc, site);
    if (!store->manager.ops->check(&store->manager, site))
        return;
    struct range spare = gc->spare;
    if (!gc_collect_young(gc, NULL, site)) /* either way they move, as a caller must expect */
        (void)gc_collect_young(gc, &spare, site);
    store_enter(store);
    if (store->used) {
        order_segments(store);
        struct segment *first_vacated = choose_places(store);
        update_pointers(gc);
        move_objects(store, first_vacated, site);
        gc->remembered = 0; /* the passes have taken over the words that held that set */
        visit_objects(gc, gc_remember_anew);
    }
    store_leave(store);
}
