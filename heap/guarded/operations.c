/* Starting a guarded heap, and its operations as a manager. */
#include "heap/guarded/validate.h"
#include "heap/watcher.h"

static struct guarded *heap_of(struct manager *self)
{
    ASSERT(as_guarded(self));
    return CONTAINER_OF(self, struct guarded, manager);
}

static addr_t allocate(struct manager *self, bytes_t size, bytes_t align, site_t site)
{
    return guarded_alloc(heap_of(self), size, align, site);
}

static void release(struct manager *self, addr_t start, site_t site)
{
    guarded_free(heap_of(self), start, site);
}

static bool size_of(struct manager *self, addr_t start, bytes_t *size)
{
    if (!is_allocated(heap_of(self), start))
        return false;
    *size = payload_size(heap_of(self), start);
    return true;
}

static bool is_damaged(struct manager *self, addr_t start)
{
    irq_state state = irq_lock();
    bool damaged = is_allocated(heap_of(self), start) && !guards_are_intact(heap_of(self), start);
    irq_unlock(state);
    return damaged;
}

static void walk(struct manager *self, block_visitor *visit, void *context)
{
    guarded_walk(heap_of(self), visit, context);
}

static bool check(struct manager *self, site_t site)
{
    return guarded_check(heap_of(self), site);
}

static struct bounds bounds(struct manager *self)
{
    const struct guarded *heap = heap_of(self);
    const struct chunks *chunks = &heap->chunks;
    return (struct bounds){chunks->first, chunks->bump, chunks->limit, heap->limit,
                           heap->quarantine.budget};
}

void guarded_init(struct guarded *heap, struct range space, bool mapped)
{
    static const struct manager_ops ops = {
        .name = "guarded",
        .guards = true,
        .alloc = allocate,
        .free = release,
        .size_of = size_of,
        .is_damaged = is_damaged,
        .walk = walk,
        .bounds = bounds,
        .check = check,
    };
    *heap = (struct guarded){{&ops, MANAGER_GUARDED},
                             .is_detailed = watcher,
                             .new_mark = SHADOW_RED_ZONE,
                             .limit = space.end - space.start,
                             .overhead = sizeof(struct header) + sizeof(struct trailer)};
    if (watcher)
        watcher_tell(CHANGE_CLEARED, space.start, space.end - space.start, 0, NO_SITE);
    chunks_init(&heap->chunks, space, mapped);
    guarded_set_budget(heap, heap->limit / 4, NO_SITE);
}

void guarded_widen(struct guarded *heap)
{
    heap->wide_end = heap->chunks.first + heap->limit / 4;
    heap->chunks.granules += (heap->limit / 4 + 2 * WIDE_BYTES) / 8;
    heap->chunks.limit += WIDE_BYTES; /* always one block ahead */
}

void guarded_keep_callers(struct guarded *heap, unsigned depth, caller_finder *find)
{
    ASSERT(heap->chunks.bump == heap->chunks.first);
    heap->is_detailed = true;
    heap->depth = depth;
    heap->find_callers = find;
    heap->overhead += 2 * depth * sizeof(site_t);
}
