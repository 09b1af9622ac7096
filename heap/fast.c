#include "heap/fast.h"

#include "heap/finding.h"
#include "heap/shadow.h"

static struct fast *heap_of(struct manager *self)
{
    return (struct fast *)((char *)self - offsetof(struct fast, manager));
}

static addr_t take(struct fast *heap, bytes_t size)
{
    addr_t chunk = pool_take(&heap->pool, fast_tag(size));
    if (unlikely(!chunk) && !(chunk = pool_take_at_any_cost(&heap->pool, fast_tag(size))))
        return 0;
    return chunk + TAG_BYTES;
}

static addr_t allocate(struct manager *self, bytes_t size, bytes_t align, site_t site)
{
    (void)site;
    struct fast *heap = heap_of(self);
    if (size >= POOL_MAX_BYTES / 2 || align >= POOL_MAX_BYTES / 2)
        return 0;
    if (align <= MIN_ALIGN)
        return take(heap, size);
    addr_t start = take(heap, size + align - MIN_ALIGN);
    if (start)
        pool_trim(&heap->pool, start - TAG_BYTES, round_up(start, align) - start, fast_tag(size));
    return round_up(start, align);
}

bool fast_resize(struct manager *self, addr_t start, bytes_t size)
{
    struct pool *pool = &heap_of(self)->pool;
    if (size > POOL_MAX_BYTES)
        return false;
    addr_t chunk = start - TAG_BYTES;
    bytes_t old_length = tag_length(WORD(chunk)), length = fast_chunk_size(size);
    if (length > old_length)
        return pool_extend(pool, chunk, length);
    if (old_length - length >= 16 /* less is not worth a cut */)
        pool_trim(pool, chunk, 0, length << TAG_SHIFT);
    return true;
}

static void release(struct manager *self, addr_t start, site_t site)
{
    (void)site;
    if (WORD(start - TAG_BYTES) < FAST_SMALL_TAGS)
        fast_free_small(heap_of(self), start, WORD(start - TAG_BYTES));
    else
        pool_give_back(&heap_of(self)->pool, start - TAG_BYTES);
}

static bool size_of(struct manager *self, addr_t start, bytes_t *size)
{
    (void)self;
    *size = tag_length(WORD(start - TAG_BYTES)) - TAG_BYTES;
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
            visit(&(struct block){BLOCK_ALLOCATED, extent, chunk + TAG_BYTES,
                                  .size = size - TAG_BYTES},
                  context);
    }
    addr_t damage = chunk == pool->bump ? 0 : chunk;
    irq_unlock(state);
    return damage;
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
    .resize = fast_resize,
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
