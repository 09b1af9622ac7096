/* The guarded heap's general paths: any size, any alignment, any number of frames. */
#include "heap/guarded_block.h"

#include "heap/finding.h"

enum {
    LARGEST_UNVERIFIED = 256, /* in granules: such a tag has only bits that a link exposes */
    LARGE_BUDGET = 1 << 16,
};

static bytes_t limit_of(const struct guarded *heap)
{
    return heap->pool.limit - heap->pool.first + 8;
}

static void set_lead(struct guarded *heap, bytes_t lead)
{
    heap->lead = lead;
    heap->first_payload = heap->pool.first + lead;
    heap->granules = (heap->pool.limit - MIN(heap->first_payload, heap->pool.limit) + 4) / GRANULE;
}

static void empty_quarantine(struct guarded *heap)
{
    heap->oldest = 0;
    heap->last_link = &heap->oldest;
    heap->room = (int)(heap->budget / GRANULE);
}

void guarded_allow_quick(struct guarded *heap, bool allowed)
{
    if (COMPACT)
        return;
    heap->pool.has_slack = heap->budget >= LARGE_BUDGET;
    allowed = allowed && guarded_lead(heap) == PLAIN_LEAD;
    heap->quick_size = allowed ? SHORT_FILL : 0;
    heap->quick_granules = allowed && heap->budget >= QUICK_BUDGET ? heap->granules : 0;
}

void guarded_init(struct guarded *heap, struct range space, bool mapped)
{
    heap->manager.ops = &guarded_ops;
    heap->find_callers = NULL;
    pool_init(&heap->pool, space, mapped, true);
    set_lead(heap, PLAIN_LEAD);
    heap->budget = limit_of(heap) / 4;
    empty_quarantine(heap);
    guarded_allow_quick(heap, true);
    heap->damage_reported = false;
    WORD(space.start) = CANARY; /* the first block's neighbour */
}

void guarded_keep_callers(struct guarded *heap, unsigned depth,
                          void (*find)(site_t site, site_t *callers, unsigned depth))
{
    heap->find_callers = find;
    set_lead(heap, PLAIN_LEAD + 2 * depth * sizeof(site_t));
    guarded_allow_quick(heap, false);
}

/* `half` is 0 for the allocation's callers, and 1 for those of the free. */
static void note_callers(struct guarded *heap, addr_t start, unsigned half, site_t site)
{
    unsigned depth = guarded_depth(heap);
    if (depth)
        heap->find_callers(site, guarded_callers(heap, start) + half * depth, depth);
}

/* With interrupts masked: takes the oldest block out of quarantine, and returns its chunk.
 * Returns 0 if its header is damaged. */
HOT addr_t dequeue(struct guarded *heap)
{
    addr_t start = guarded_follow(heap->oldest), chunk = start - guarded_lead(heap);
    unsigned link = guarded_link(start, WORD(chunk));
    if (unlikely(!guarded_could_start(heap, guarded_follow(link), heap->granules))) {
        if (link || heap->last_link != &SEAL(start))
            return 0;
        heap->last_link = &heap->oldest;
    }
    if (unlikely(tag_size(WORD(chunk)) > heap->pool.bump - chunk))
        return 0;
    heap->oldest = link;
    heap->room += (int)tag_class(WORD(chunk));
    return chunk;
}

/* Takes over from `state`, masked. What the list led to stays held, and guarded, for ever. */
COLD static void abandon_quarantine(struct guarded *heap, irq_state state, site_t site)
{
    irq_unlock(state);
    (void)guarded_check(&heap->manager, site);
    (void)irq_lock();
    empty_quarantine(heap);
    irq_unlock(state);
}

/* Also takes the last block, and any size. */
__attribute__((noinline)) static bool evict_carefully(struct guarded *heap)
{
    addr_t chunk = dequeue(heap);
    if (chunk)
        guarded_recycle(heap, chunk, WORD(chunk), tag_class(WORD(chunk)));
    return chunk;
}

void guarded_evict_excess(struct guarded *heap, site_t site)
{
    const addr_t first = heap->first_payload;
    const unsigned granules = heap->granules, lead = guarded_lead(heap);
    irq_state state = irq_lock();
    for (; heap->room < 0; irq_breathe(state)) {
        unsigned evicted =
            COMPACT ? 0 : guarded_evict_quickly(heap, lead, first, granules, LARGEST_UNVERIFIED);
        heap->room += (int)evicted;
        if (unlikely(!evicted) && !evict_carefully(heap)) {
            abandon_quarantine(heap, state, site);
            return;
        }
    }
    irq_unlock(state);
}

static void set_budget(struct manager *self, bytes_t budget, site_t site)
{
    struct guarded *heap = guarded_of(self);
    budget = MIN(budget, limit_of(heap));
    irq_state state = irq_lock();
    heap->room += (int)(budget / GRANULE) - (int)(heap->budget / GRANULE);
    heap->budget = budget;
    guarded_allow_quick(heap, heap->quick_size);
    irq_unlock(state);
    guarded_evict_excess(heap, site);
}

/* The quarantine never causes a failure: it gives up blocks, oldest first, until one fits. */
static addr_t take_by_evicting(struct guarded *heap, unsigned tag, site_t site)
{
    addr_t taken = pool_take_at_any_cost(&heap->pool, tag);
    while (!taken && heap->oldest) {
        irq_state state = irq_lock();
        if (heap->oldest) {
            addr_t chunk = dequeue(heap);
            if (!chunk) {
                abandon_quarantine(heap, state, site);
                return 0;
            }
            pool_merge(&heap->pool, chunk, tag_size(WORD(chunk)));
        }
        irq_unlock(state);
        taken = (heap->oldest ? pool_take : pool_take_at_any_cost)(&heap->pool, tag);
    }
    return taken;
}

addr_t guarded_alloc(struct guarded *heap, bytes_t size, bytes_t align, bytes_t offset, site_t site)
{
    bytes_t lead = guarded_lead(heap), limit = limit_of(heap);
    bytes_t length = size + lead + TRAILER, slack = align > MIN_ALIGN ? align - MIN_ALIGN : 0;
    if (size > limit || slack > limit || length + slack > limit - 8)
        return 0;
    addr_t chunk = pool_take(&heap->pool, guarded_tag(size + slack, lead));
    if (unlikely(!chunk))
        chunk = take_by_evicting(heap, guarded_tag(size + slack, lead), site);
    if (unlikely(heap->pool.damaged && !heap->damage_reported)) {
        heap->damage_reported = true;
        (void)guarded_check(&heap->manager, site);
    }
    if (!chunk)
        return 0;
    if (slack) {
        bytes_t skip = -(chunk + lead + offset) & (align - 1);
        pool_trim(&heap->pool, chunk, skip, guarded_tag(size, lead));
        chunk += skip;
    }
    if (lead != PLAIN_LEAD) {
        shadow_poison(chunk - TRAILER, lead + TRAILER, SHADOW_RED_ZONE);
        note_callers(heap, chunk + lead, 0, site);
    }
    return guarded_dress(chunk + lead, size, guarded_tag(size, lead), site, false);
}

static addr_t allocate(struct manager *self, bytes_t size, bytes_t align, site_t site)
{
    return guarded_alloc(guarded_of(self), size, align, 0, site);
}

/* Raises the finding that says why `start` cannot be freed. */
COLD static void refuse(struct guarded *heap, addr_t start, site_t site)
{
    struct block block;
    enum finding_kind kind = FINDING_INVALID_FREE;
    if (guarded_has_header(heap, start)) {
        bool in_use = guarded_describe(heap, start, &block) && block.state != BLOCK_QUARANTINED;
        if (in_use && !guarded_check(&heap->manager, site))
            return;
        kind = FINDING_DOUBLE_FREE;
    } else if (shadow_marks(start, SHADOW_RED_ZONE) && *shadow_of(start) == SHADOW_FREED) {
        kind = FINDING_DOUBLE_FREE; /* its header has since become another block's trailer */
    }
    finding_raise_at(kind, ACTION_FREE, start, site);
}

static void release(struct manager *self, addr_t start, site_t site)
{
    struct guarded *heap = guarded_of(self);
    addr_t chunk = start - guarded_lead(heap), trailer = 0;
    irq_state state = irq_lock();
    if (guarded_has_header(heap, start) && guarded_is_live(start, guarded_lead(heap))) {
        addr_t last = chunk + tag_length(WORD(chunk)) - TRAILER - 1;
        if (guarded_guards_are_intact(start, last, guarded_lead(heap)))
            guarded_hold(chunk, WORD(chunk), trailer = (last | 7) + 1, site);
    }
    if (trailer > start) /* or a neighbour would look for the canary that has just gone */
        *shadow_of(trailer - GRANULE) = SHADOW_FREED;
    irq_unlock(state);
    if (!trailer) {
        refuse(heap, start, site);
        return;
    }
    note_callers(heap, start, 1, site);
    shadow_poison(start, trailer - start, SHADOW_FREED);

    state = irq_lock();
    if (trailer + TRAILER - chunk > heap->budget) {
        guarded_recycle(heap, chunk, WORD(chunk), tag_class(WORD(chunk)));
    } else {
        guarded_enqueue(heap, start);
        heap->room -= (int)tag_class(WORD(chunk));
    }
    irq_unlock(state);
    guarded_evict_excess(heap, site);
}

static bool size_of(struct manager *self, addr_t start, bytes_t *size)
{
    struct guarded *heap = guarded_of(self);
    if (!guarded_has_header(heap, start) || !guarded_is_live(start, guarded_lead(heap)))
        return false;
    *size = tag_length(WORD(start - guarded_lead(heap))) - guarded_lead(heap) - TRAILER;
    return true;
}

static bool is_damaged(struct manager *self, addr_t start)
{
    bytes_t size, lead = guarded_lead(guarded_of(self));
    irq_state state = irq_lock();
    bool damaged =
        size_of(self, start, &size) && !guarded_guards_are_intact(start, start + size - 1, lead);
    irq_unlock(state);
    return damaged;
}

static struct bounds bounds(struct manager *self)
{
    struct guarded *heap = guarded_of(self);
    struct pool *pool = &heap->pool;
    return (struct bounds){pool->first, pool->bump, pool->limit, limit_of(heap), heap->budget};
}

const struct manager_ops guarded_ops = {
    .name = "guarded",
    .guards = true,
    .alloc = allocate,
    .free = release,
    .size_of = size_of,
    .is_damaged = COMPACT ? NULL : is_damaged,
    .walk = guarded_walk,
    .bounds = bounds,
    .check = guarded_check,
    .set_budget = set_budget,
};
