#include "heap/chunks/fast.h"

#include "heap/finding.h"
#include "heap/shadow/shadow.h"

enum {
    LEAST_CUT = 16 /* a block that shrinks by less keeps its chunk */
};

static struct fast *heap_of(struct manager *self)
{
    ASSERT(self->kind == MANAGER_FAST);
    return CONTAINER_OF(self, struct fast, manager);
}

addr_t fast_alloc_with_effort(struct fast *heap, bytes_t size, bytes_t align)
{
    if (size >= LARGEST_CHUNK / 2 || align >= LARGEST_CHUNK / 2)
        return 0;
    align = MAX(align, MIN_ALIGN);
    bytes_t whole = fast_chunk_size(size) + align - MIN_ALIGN;
    irq_state state = irq_lock();
    addr_t chunk = chunks_take(&heap->chunks, whole, false, state);
    if (!chunk)
        chunk = chunks_take_at_any_cost(&heap->chunks, whole, state);
    addr_t start = chunk ? round_up(chunk + TAG_BYTES, align) : 0;
    if (chunk)
        chunks_trim(&heap->chunks, chunk, start - TAG_BYTES - chunk, fast_chunk_size(size), state);
    irq_unlock(state);
    return start;
}

static addr_t allocate(struct manager *self, bytes_t size, bytes_t align, site_t site)
{
    (void)site;
    return fast_alloc(heap_of(self), size, align);
}

static void release(struct manager *self, addr_t start, site_t site)
{
    (void)site;
    fast_free(heap_of(self), start);
}

static bool resize(struct manager *self, addr_t start, bytes_t size)
{
    if (size >= LARGEST_CHUNK)
        return false;
    struct chunks *chunks = &heap_of(self)->chunks;
    addr_t chunk = start - TAG_BYTES;
    bytes_t had = chunk_size(chunk), needs = fast_chunk_size(size);
    irq_state state = irq_lock();
    bool fits = needs <= had || chunks_extend(chunks, chunk, needs, state);
    if (needs + LEAST_CUT <= had)
        chunks_trim(chunks, chunk, 0, needs, state);
    irq_unlock(state);
    return fits;
}

static bool size_of(struct manager *self, addr_t start, bytes_t *size)
{
    (void)self;
    *size = chunk_size(start - TAG_BYTES) - TAG_BYTES;
    return true;
}

/* Returns where the tags stopped making sense, or 0. Interrupts are let in after each chunk, unless
 * this has itself interrupted a walk, whose cursor it must then leave as it is. */
static addr_t follow_tags(struct chunks *chunks, block_visitor *visit, void *context)
{
    irq_state outer = irq_lock(), state = chunks->cursor ? irq_lock() : outer;
    addr_t own_cursor, *cursor = chunks->cursor ? &own_cursor : &chunks->cursor, damage = 0;
    *cursor = chunks->first;
    chunks_merge_all(chunks, state);
    for (addr_t done = chunks->first; done < chunks->bump;) {
        addr_t chunk = *cursor;
        struct tag tag = chunk_at(chunk)->tag;
        bytes_t size = chunk == chunks->spare ? chunks->spare_end - chunk : tag.length;
        if (size % 8 || size - 1 >= chunks->bump - chunk) {
            damage = chunk;
            break;
        }
        bool is_free = tag.state == CHUNK_FREE || chunk == chunks->spare,
             is_last = chunk + size == chunks->bump;
        *cursor = chunk + size;
        irq_unlock(state);
        if (visit && is_free)
            block_visit_reusable(MAX(chunk, done), chunk + size, visit, context);
        else if (visit && chunk >= done)
            visit(&(struct block){BLOCK_ALLOCATED,
                                  {chunk, chunk + size},
                                  chunk + TAG_BYTES,
                                  .size = size - TAG_BYTES},
                  context);
        (void)irq_lock();
        done = is_last ? ~0U : MAX(done, chunk + size);
    }
    *cursor = 0;
    irq_unlock(outer);
    return damage;
}

static void walk(struct manager *self, block_visitor *visit, void *context)
{
    (void)follow_tags(&heap_of(self)->chunks, visit, context);
}

static bool check(struct manager *self, site_t site)
{
    addr_t damage = follow_tags(&heap_of(self)->chunks, NULL, NULL);
    if (damage)
        finding_raise_damage("a block's size was overwritten", damage, site);
    return !damage;
}

static struct bounds bounds(struct manager *self)
{
    const struct chunks *chunks = &heap_of(self)->chunks;
    bytes_t limit = chunks->limit - chunks->first + 2 * TAG_BYTES;
    return (struct bounds){chunks->first, chunks->bump, chunks->limit, limit, 0};
}

void fast_init(struct fast *heap, struct range space, bool mapped)
{
    static const struct manager_ops ops = {
        .name = "fast",
        .alloc = allocate,
        .resize = resize,
        .free = release,
        .size_of = size_of,
        .walk = walk,
        .bounds = bounds,
        .check = check,
    };
    heap->manager = (struct manager){&ops, MANAGER_FAST};
    chunks_init(&heap->chunks, space, mapped);
    heap->chunks.opens_shadow = true;
    if (mapped)
        shadow_open(space.start, space.end - space.start);
}
