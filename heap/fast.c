#include "heap/fast.h"

#include "heap/finding.h"
#include "heap/shadow.h"

static struct fast *heap_of(struct manager *self)
{
    return (struct fast *)((char *)self - offsetof(struct fast, manager));
}

addr_t fast_alloc_slowly(struct fast *heap, bytes_t size)
{
    if (size > heap->pool.limit - heap->pool.first)
        return 0;
    addr_t chunk = pool_take(&heap->pool, fast_chunk_size(size));
    if (unlikely(!chunk))
        chunk = pool_take_at_any_cost(&heap->pool, fast_chunk_size(size));
    return chunk ? chunk + FAST_TAG : 0;
}

static addr_t allocate(struct manager *self, bytes_t size, bytes_t align, site_t site)
{
    (void)site;
    struct fast *heap = heap_of(self);
    if (align <= MIN_ALIGN) {
        addr_t start = fast_alloc_quickly(heap, size);
        return start ? start : fast_alloc_slowly(heap, size);
    }
    if (size > POOL_MAX_BYTES || align > POOL_MAX_BYTES)
        return 0;
    addr_t start = fast_alloc_slowly(heap, fast_chunk_size(size) + align - MIN_ALIGN - FAST_TAG);
    if (start)
        pool_trim(&heap->pool, start - FAST_TAG, round_up(start, align) - start,
                  fast_chunk_size(size));
    return round_up(start, align);
}

static bool resize(struct manager *self, addr_t start, bytes_t size)
{
    struct pool *pool = &heap_of(self)->pool;
    if (size > POOL_MAX_BYTES)
        return false;
    addr_t chunk = start - FAST_TAG;
    bytes_t old_length = tag_length(WORD(chunk)), length = fast_chunk_size(size);
    if (length > old_length)
        return pool_extend(pool, chunk, length);
    if (old_length - length >= POOL_MIN_CHUNK)
        pool_trim(pool, chunk, 0, length);
    return true;
}

static void release(struct manager *self, addr_t start, site_t site)
{
    (void)site;
    fast_free(heap_of(self), start);
}

static bool size_of(struct manager *self, addr_t start, bytes_t *size)
{
    (void)self;
    *size = tag_length(WORD(start - FAST_TAG)) - FAST_TAG;
    return true;
}

/* Returns where the tags stopped making sense, or 0. Interrupts stay masked: without a shadow,
 * nothing would tell a walker that the chunk it stands on has been merged away. */
static addr_t follow_tags(struct pool *pool, block_visitor *visit, void *context)
{
    irq_state state = irq_lock();
    pool_settle(pool);
    addr_t chunk = pool->first;
    for (bytes_t size; chunk < pool->bump; chunk += size) {
        size = tag_length(WORD(chunk));
        if (size % 8 || size - 1 >= pool->bump - chunk)
            break;
        struct range extent = {chunk, chunk + size};
        if (visit && (WORD(chunk) & TAG_STATE) == TAG_FREE)
            block_visit_reusable(extent.start, extent.end, visit, context);
        else if (visit)
            visit(
                &(struct block){BLOCK_ALLOCATED, extent, chunk + FAST_TAG, .size = size - FAST_TAG},
                context);
    }
    irq_unlock(state);
    return chunk == pool->bump ? 0 : chunk;
}

static void walk(struct manager *self, block_visitor *visit, void *context)
{
    (void)follow_tags(&heap_of(self)->pool, visit, context);
}

static bool check(struct manager *self, site_t site)
{
    addr_t damage = follow_tags(&heap_of(self)->pool, NULL, NULL);
    if (damage)
        finding_raise_damage("a block's size was overwritten", damage, site);
    return !damage;
}

static struct bounds bounds(struct manager *self)
{
    struct pool *pool = &heap_of(self)->pool;
    return (struct bounds){pool->first, pool->bump, pool->limit, pool->limit - pool->first + 8, 0};
}

static const struct manager_ops fast_ops = {
    .name = "fast",
    .alloc = allocate,
    .resize = resize,
    .free = release,
    .size_of = size_of,
    .walk = walk,
    .bounds = bounds,
    .check = check,
};

void fast_init(struct fast *heap, struct range space, bool mapped)
{
    heap->manager.ops = &fast_ops;
    pool_init(&heap->pool, space, mapped, false);
    if (mapped)
        shadow_open(space.start, space.end - space.start);
}
