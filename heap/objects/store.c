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
    store->shelves = shelf;
    store->capacity += space.end - space.start;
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
    return true;
}

static addr_t take(struct shelf *shelf, bytes_t size, bytes_t align, site_t site)
{
    addr_t header;
    if (align <= MIN_ALIGN &&
        guarded_alloc_quickly(&shelf->heap, TYPED_HEADER + size, site, &header))
        return header;
    return guarded_alloc(&shelf->heap, TYPED_HEADER + size, align, TYPED_HEADER, site);
}

addr_t store_alloc(struct store *store, const struct type *type, bytes_t size, bytes_t align,
                   site_t site)
{
    if (size >= POOL_MAX_BYTES || align >= POOL_MAX_BYTES)
        return 0;
    addr_t header = 0;
    for (struct shelf *shelf = store->shelves; shelf && !header; shelf = shelf->next)
        header = take(shelf, size, align, site);
    if (!header && store->grows && grow(store, size + align))
        header = take(store->shelves, size, align, site);
    if (!header)
        return 0;
    addr_t object = header + TYPED_HEADER;
    memset(pointer_to(header), 0, TYPED_HEADER + size);
    TYPE_WORD(object) = address_of(type);
    *shadow_of(header) = store->code;
    store->used += TYPED_HEADER + size;
    return object;
}

static struct manager *heap_holding(const struct store *store, addr_t address)
{
    for (struct shelf *shelf = store->shelves; shelf; shelf = shelf->next)
        if (address > shelf->heap.pool.first && address < shelf->heap.pool.limit)
            return &shelf->heap.manager;
    return NULL;
}

bool store_holds(const struct store *store, addr_t address)
{
    return heap_holding(store, address);
}

bool store_size_of(struct manager *self, addr_t object, bytes_t *size)
{
    struct manager *heap = heap_holding((struct store *)self, object);
    if (!heap || !guarded_ops.size_of(heap, object - TYPED_HEADER, size))
        return false;
    *size -= TYPED_HEADER;
    return true;
}

void store_free(struct store *store, addr_t object, site_t site)
{
    struct manager *heap = heap_holding(store, object);
    addr_t header = object - TYPED_HEADER;
    store->used -= tag_length(WORD(header - PLAIN_LEAD)) - OVERHEAD;
    if (!guarded_free_quickly(guarded_of(heap), header, site))
        guarded_ops.free(heap, header, site);
}

void store_refuse_free(struct store *store, addr_t start, site_t site)
{
    bool was_one = store_holds(store, start) && shadow_marks(start, SHADOW_FREED) &&
                   shadow_marks(start - TYPED_HEADER, SHADOW_HEADER);
    finding_raise_at(was_one ? FINDING_DOUBLE_FREE : FINDING_INVALID_FREE, ACTION_FREE, start,
                     site);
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
    for (struct shelf *shelf = ((struct store *)self)->shelves; shelf; shelf = shelf->next)
        guarded_walk(&shelf->heap.manager, hide_header, &(struct relay){visit, context});
}

struct bounds store_bounds(struct manager *self)
{
    struct store *store = (struct store *)self;
    struct bounds bounds = {0};
    if (store->shelves)
        bounds = guarded_ops.bounds(&store->shelves->heap.manager);
    bounds.limit = store->capacity;
    bounds.budget = store->capacity / 4;
    return bounds;
}

bool store_check(struct manager *self, site_t site)
{
    for (struct shelf *shelf = ((struct store *)self)->shelves; shelf; shelf = shelf->next)
        if (!guarded_check(&shelf->heap.manager, site))
            return false;
    return true;
}
