#include "heap/objects/store.h"

#include <string.h>

#include "hal/mem.h"
#include "heap/finding.h"
#include "heap/guarded_block.h"

enum {
    SHELF_OVERHEAD = (sizeof(struct span) + sizeof(struct shelf) + 7) / 8 * 8,
    FIRST_SHELF_SHARE = 128, /* of the region */
    SMALLEST_SHELF = 512,
};

void store_add_shelf(struct store *store, struct shelf *shelf, struct range space)
{
    guarded_init(&shelf->heap, space, true);
    shelf->next = store->shelves;
    shelf->objects = 0;
    store->shelves = shelf;
    store->capacity += space.end - space.start;
}

static void enter(struct store *store)
{
    store->visitors++;
    irq_fence();
}

static void leave(struct store *store)
{
    irq_fence();
    store->visitors--;
}

static bool unmap_empty_shelf(struct mem_lender *lender)
{
    struct store *store = (struct store *)((char *)lender - offsetof(struct store, lender));
    irq_state state = irq_lock();
    struct shelf **link = &store->shelves;
    while (*link && (*link)->objects)
        link = &(*link)->next;
    if (!*link || store->visitors) {
        irq_unlock(state);
        return false;
    }
    struct span *span = (struct span *)*link - 1;
    bytes_t size = span->end - address_of(span);
    *link = (*link)->next;
    store->capacity -= size - SHELF_OVERHEAD;
    irq_unlock(state);
    span_destroy(span, SHADOW_FREED);
    mem_unmap(address_of(span), size);
    return true;
}

/* Each shelf is as large as all before it, if `mem` has that much. */
static bool grow(struct store *store, bytes_t needed)
{
    bytes_t region = mem_region().end - mem_region().start;
    bytes_t least = MAX(needed + 64, SMALLEST_SHELF);
    bytes_t size = MAX(MAX(store->capacity, region / FIRST_SHELF_SHARE), least);
    addr_t start;
    while (!(start = mem_map(SHELF_OVERHEAD + size)) && size > least)
        size = MAX(size / 2, least);
    if (!start)
        return false;
    addr_t end = start + round_up(SHELF_OVERHEAD + size, MEM_PAGE);
    struct span *span = span_create((struct range){start, end}, &store->manager);
    store_add_shelf(store, (struct shelf *)(span + 1), (struct range){start + SHELF_OVERHEAD, end});
    store->lender.reclaim = unmap_empty_shelf;
    mem_on_shortage(&store->lender);
    return true;
}

static addr_t take(struct shelf *shelf, bytes_t size, bytes_t align, site_t site)
{
    addr_t header;
    if (align > MIN_ALIGN ||
        !guarded_alloc_quickly(&shelf->heap, TYPED_HEADER + size, site, &header))
        header = guarded_alloc(&shelf->heap, TYPED_HEADER + size, align, TYPED_HEADER, site);
    shelf->objects += header != 0;
    return header;
}

/* The shelf that had room goes to the front, so that full ones are not asked again and again. */
static addr_t take_from_any(struct store *store, bytes_t size, bytes_t align, site_t site)
{
    for (struct shelf **link = &store->shelves, *shelf; (shelf = *link); link = &shelf->next) {
        addr_t header = take(shelf, size, align, site);
        if (header && shelf != store->shelves) {
            *link = shelf->next;
            shelf->next = store->shelves;
            store->shelves = shelf;
        }
        if (header)
            return header;
    }
    return 0;
}

addr_t store_alloc(struct store *store, const struct type *type, bytes_t size, bytes_t align,
                   site_t site)
{
    if (size >= POOL_MAX_BYTES || align >= POOL_MAX_BYTES)
        return 0;
    enter(store);
    addr_t header = take_from_any(store, size, align, site);
    if (!header && store->grows && grow(store, size + align))
        header = take_from_any(store, size, align, site);
    leave(store);
    if (!header)
        return 0;
    addr_t object = header + TYPED_HEADER;
    memset(pointer_to(header), 0, TYPED_HEADER + size);
    TYPE_WORD(object) = address_of(type);
    *shadow_of(header) = store->code;
    store->used += TYPED_HEADER + size;
    return object;
}

static struct shelf *shelf_holding(struct store *store, addr_t address)
{
    enter(store);
    struct shelf *shelf = store->shelves;
    while (shelf && (address <= shelf->heap.pool.first || address >= shelf->heap.pool.limit))
        shelf = shelf->next;
    leave(store);
    return shelf;
}

bool store_holds(struct store *store, addr_t address)
{
    return shelf_holding(store, address);
}

bool store_size_of(struct manager *self, addr_t object, bytes_t *size)
{
    enter((struct store *)self);
    struct shelf *shelf = shelf_holding((struct store *)self, object);
    bool is_live = shelf && guarded_ops.size_of(&shelf->heap.manager, object - TYPED_HEADER, size);
    leave((struct store *)self);
    if (is_live)
        *size -= TYPED_HEADER;
    return is_live;
}

void store_free(struct store *store, addr_t object, site_t site)
{
    struct shelf *shelf = shelf_holding(store, object);
    addr_t header = object - TYPED_HEADER;
    store->used -= tag_length(WORD(header - PLAIN_LEAD)) - OVERHEAD;
    if (!guarded_free_quickly(&shelf->heap, header, site))
        guarded_ops.free(&shelf->heap.manager, header, site);
    irq_fence();
    shelf->objects--;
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
    struct store *store = (struct store *)self;
    enter(store);
    for (struct shelf *shelf = store->shelves; shelf; shelf = shelf->next)
        guarded_walk(&shelf->heap.manager, hide_header, &(struct relay){visit, context});
    leave(store);
}

struct bounds store_bounds(struct manager *self)
{
    struct store *store = (struct store *)self;
    struct bounds bounds = {0};
    enter(store);
    if (store->shelves)
        bounds = guarded_ops.bounds(&store->shelves->heap.manager);
    leave(store);
    bounds.limit = store->capacity;
    bounds.budget = store->capacity / 4;
    return bounds;
}

bool store_check(struct manager *self, site_t site)
{
    struct store *store = (struct store *)self;
    enter(store);
    struct shelf *shelf = store->shelves;
    while (shelf && guarded_check(&shelf->heap.manager, site))
        shelf = shelf->next;
    leave(store);
    return !shelf;
}
