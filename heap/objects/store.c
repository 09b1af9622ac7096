#include "heap/objects/store.h"

#include <string.h>

#include "hal/mem.h"
#include "heap/finding.h"
#include "heap/guarded/validate.h"

enum {
    FIRST_SEGMENT_SHARE = 128 /* of the region */
};

void store_add_segment(struct store *store, struct segment *segment, struct range space)
{
    guarded_init(&segment->heap, space, true);
    segment->heap.aligned_byte = TYPED_HEADER;
    segment->next = store->segments;
    segment->objects = 0;
    store->segments = segment;
    store->capacity += space.end - space.start;
}

bool store_unmap_empty(struct store *store)
{
    irq_state state = irq_lock();
    struct segment **link = &store->segments;
    while (*link && (*link)->objects)
        link = &(*link)->next;
    if (!*link || store->lender.holds) {
        irq_unlock(state);
        return false;
    }
    struct span *span = (struct span *)*link - 1;
    bytes_t size = span->end - address_of(span);
    *link = (*link)->next;
    store->capacity -= size - SEGMENT_OVERHEAD;
    irq_unlock(state);
    span_destroy(span, SHADOW_FREED);
    mem_unmap(address_of(span), size);
    return true;
}

static bool reclaim(struct mem_lender *lender)
{
    struct store *store = CONTAINER_OF(lender, struct store, lender);
    store->has_run_short = true;
    return store_unmap_empty(store);
}

void store_add_pages(struct store *store, struct range pages)
{
    struct span *span = span_create(pages, &store->manager);
    store_add_segment(store, (struct segment *)(span + 1),
                      (struct range){pages.start + SEGMENT_OVERHEAD, pages.end});
    store->lender.reclaim = reclaim;
    mem_on_shortage(&store->lender);
}

/* Each segment is as large as all before it, if `mem` has that much. */
static bool grow(struct store *store, bytes_t needed)
{
    bytes_t region = mem_region().end - mem_region().start;
    bytes_t least = MAX(needed + 64, SMALLEST_SEGMENT);
    bytes_t size = MAX(MAX(store->capacity, region / FIRST_SEGMENT_SHARE), least);
    addr_t start;
    while (!(start = mem_map(SEGMENT_OVERHEAD + size)) && size > least)
        size = MAX(size / 2, least);
    if (start)
        store_add_pages(store,
                        (struct range){start, start + round_up(SEGMENT_OVERHEAD + size, MEM_PAGE)});
    return start;
}

static addr_t take(struct segment *segment, bytes_t size, bytes_t align, site_t site)
{
    addr_t header = guarded_alloc(&segment->heap, TYPED_HEADER + size, align, site);
    segment->objects += header != 0;
    return header;
}

/* The segment that had room goes to the front, so that full ones are not asked again and again. */
static addr_t take_from_any(struct store *store, bytes_t size, bytes_t align, site_t site)
{
    for (struct segment **link = &store->segments, *segment; (segment = *link);
         link = &segment->next) {
        addr_t header = take(segment, size, align, site);
        if (header && segment != store->segments) {
            *link = segment->next;
            segment->next = store->segments;
            store->segments = segment;
        }
        if (header)
            return header;
    }
    return 0;
}

addr_t store_alloc(struct store *store, const struct type *type, bytes_t size, bytes_t align,
                   site_t site)
{
    if (size >= LARGEST_CHUNK || align >= LARGEST_CHUNK)
        return 0;
    store_enter(store);
    addr_t header = take_from_any(store, size, align, site);
    if (!header && store->grows && grow(store, size + align))
        header = take_from_any(store, size, align, site);
    store_leave(store);
    if (!header)
        return 0;
    addr_t object = header + TYPED_HEADER;
    memset(pointer_to(header), 0, TYPED_HEADER + size);
    TYPE_WORD(object) = address_of(type);
    *shadow_of(header) = store->code;
    store->used += TYPED_HEADER + size;
    return object;
}

static struct segment *segment_holding(struct store *store, addr_t address)
{
    store_enter(store);
    struct segment *segment = store->segments;
    while (segment &&
           (address <= segment->heap.chunks.first || address >= segment->heap.chunks.limit))
        segment = segment->next;
    store_leave(store);
    return segment;
}

bool store_holds(struct store *store, addr_t address)
{
    return segment_holding(store, address);
}

bool store_size_of(struct manager *self, addr_t object, bytes_t *size)
{
    store_enter(as_store(self));
    struct segment *segment = segment_holding(as_store(self), object);
    bool is_live = segment && is_allocated(&segment->heap, object - TYPED_HEADER);
    if (is_live)
        *size = payload_size(&segment->heap, object - TYPED_HEADER) - TYPED_HEADER;
    store_leave(as_store(self));
    return is_live;
}

void store_free(struct store *store, addr_t object, site_t site)
{
    struct segment *segment = segment_holding(store, object);
    addr_t header = object - TYPED_HEADER;
    if (store->on_free)
        store->on_free(object);
    store->used -= payload_size(&segment->heap, header);
    guarded_free(&segment->heap, header, site);
    irq_fence();
    segment->objects--;
}

bool store_has_freed(struct store *store, addr_t start)
{
    return shadow_marks(start, SHADOW_FREED) && shadow_marks(start - TYPED_HEADER, SHADOW_HEADER) &&
           store_holds(store, start);
}

void store_refuse_free(struct store *store, addr_t start, site_t site)
{
    finding_raise_at(store_has_freed(store, start) ? FINDING_DOUBLE_FREE : FINDING_INVALID_FREE,
                     ACTION_FREE, start, site);
}

struct relay {
    block_visitor *visit;
    void *context;
};

static void hide_header(const struct block *block, void *context)
{
    const struct relay *relay = context;
    struct block object = *block;
    if (block->state != BLOCK_REUSABLE) {
        object.start += TYPED_HEADER;
        object.size -= TYPED_HEADER;
    }
    relay->visit(&object, relay->context);
}

void store_walk(struct manager *self, block_visitor *visit, void *context)
{
    struct store *store = as_store(self);
    store_enter(store);
    for (struct segment *segment = store->segments; segment; segment = segment->next)
        guarded_walk(&segment->heap, hide_header, &(struct relay){visit, context});
    store_leave(store);
}

struct bounds store_bounds(struct manager *self)
{
    struct store *store = as_store(self);
    struct bounds bounds = {0};
    store_enter(store);
    if (store->segments)
        bounds = store->segments->heap.manager.ops->bounds(&store->segments->heap.manager);
    store_leave(store);
    bounds.limit = store->capacity;
    bounds.budget = store->capacity / 4;
    return bounds;
}

bool store_check(struct manager *self, site_t site)
{
    struct store *store = as_store(self);
    store_enter(store);
    struct segment *segment = store->segments;
    while (segment && guarded_check(&segment->heap, site))
        segment = segment->next;
    store_leave(store);
    return !segment;
}
