#include "heap/arena/arena.h"

#include "hal/irq.h"
#include "hal/mem.h"
#include "heap/finding.h"
#include "heap/shadow/shadow.h"
#include "heap/watcher.h"

struct header {
    site_t freed; /* none until then */
    site_t allocated;
    bytes_t size;
    addr_t span; /* last, for span_of_object() */
};

static const struct manager_ops arena_ops;

enum {
    GAP = sizeof(struct header),
    ARENA_BYTES = (sizeof(struct span) + sizeof(struct arena) + 7) / 8 * 8,
    FIRST_SPAN = 256,
    LARGEST_STEP = 32768,
    RETIRED_SHARE = 16, /* released arenas keep up to this fraction of the region */
};

static struct {
    struct arena *oldest, *youngest;
    bytes_t bytes;
} retired;

static struct header *header_of(addr_t start)
{
    return pointer_to(start - GAP);
}

static bool is_live(addr_t start)
{
    return site_kind(header_of(start)->freed) == SITE_NONE;
}

static addr_t floor_of(const struct arena *arena, const struct span *span)
{
    return address_of(span) + (span == arena->first ? ARENA_BYTES : sizeof *span);
}

static struct arena *start_arena(struct range range, bytes_t limit, bytes_t mapped)
{
    struct arena *arena = pointer_to(range.start + sizeof(struct span));
    struct span *span = span_create(range, &arena->manager);
    *arena =
        (struct arena){{&arena_ops, MANAGER_ARENA}, span, span, .limit = limit, .mapped = mapped};
    arena->bump = span->carved = floor_of(arena, span);
    return arena;
}

struct arena *arena_create(bytes_t limit)
{
    addr_t start = mem_map(FIRST_SPAN);
    return start ? start_arena((struct range){start, start + FIRST_SPAN}, limit, FIRST_SPAN) : NULL;
}

struct arena *arena_over(struct range buffer)
{
    struct range range = {round_up(buffer.start, GRANULE), round_down(buffer.end, GRANULE)};
    if (!is_shadowed(range.start) || range.end > layout_ram().end ||
        range.end < range.start + ARENA_BYTES + 2 * GAP)
        return NULL;
    return start_arena(range, 0, 0);
}

/* Adds a span with room for `needed` bytes after the current one. Spans double up to a point. */
static bool add_span(struct arena *arena, bytes_t needed)
{
    bytes_t least = round_up(needed + sizeof(struct span), MEM_PAGE);
    bytes_t size = MAX(least, MIN(arena->mapped, LARGEST_STEP));
    addr_t start = mem_map(size);
    if (!start && !(start = mem_map(size = least)))
        return false;
    struct span *span = span_create((struct range){start, start + size}, &arena->manager);
    span->carved = floor_of(arena, span);
    irq_state state = irq_lock();
    span->next = arena->current->next;
    arena->current->next = start;
    arena->mapped += size;
    irq_unlock(state);
    return true;
}

/* With interrupts masked: moves the bump pointer past a new object, in this span or the next. */
HOT addr_t carve(struct arena *arena, bytes_t size, bytes_t align, site_t site)
{
    struct span *span = arena->current;
    addr_t start = round_up(arena->bump + GAP, align);
    if (unlikely(start + size + GAP > span->end)) {
        if (!(span = pointer_to(span->next)))
            return 0;
        start = round_up(floor_of(arena, span) + GAP, align);
        if (start + size + GAP > span->end)
            return 0;
        arena->current = span;
    }
    arena->bump = start + round_up(size, GRANULE);
    arena->used += size;
    span->carved = MAX(span->carved, arena->bump);
    *header_of(start) = (struct header){NO_SITE, site, size, address_of(span)};
    uint8_t *shadow = shadow_of(start), *after = shadow_of(arena->bump);
    shadow[-2] = after[0] = after[1] = SHADOW_RED_ZONE;
    shadow[-1] = SHADOW_OBJECT;
    return start;
}

static addr_t allocate(struct manager *self, bytes_t size, bytes_t align, site_t site)
{
    struct arena *arena = as_arena(self);
    if (unlikely(arena->released)) {
        finding_raise(&(struct finding){FINDING_USE_AFTER_FREE, ACTION_OTHER, site,
                                        .culprit = address_of(arena),
                                        .detail = "an allocation from a released arena"});
        return 0;
    }
    if ((size | align) >= 1U << 28)
        return 0;
    addr_t start;
    for (;;) {
        irq_state state = irq_lock();
        bool allowed = !arena->limit || size <= arena->limit - arena->used;
        start = allowed ? carve(arena, size, align, site) : 0;
        irq_unlock(state);
        if (likely(start))
            break;
        if (!allowed || !arena->mapped || !add_span(arena, size + align + 2 * GAP))
            return 0;
    }
    shadow_open(start, size);
    watch_allocated(start, size, GAP, site);
    return start;
}

static bool size_of(struct manager *self, addr_t start, bytes_t *size)
{
    struct span *span = span_of_object(start);
    if (!span || span->owner != self || !is_live(start))
        return false;
    *size = header_of(start)->size;
    return true;
}

static void release_one(struct manager *self, addr_t start, site_t site)
{
    bytes_t size;
    if (!size_of(self, start, &size))
        finding_raise_at(span_of_object(start) ? FINDING_DOUBLE_FREE : FINDING_INVALID_FREE,
                         ACTION_FREE, start, site);
}

static void end_object(addr_t start, site_t site)
{
    watch_change(CHANGE_REUSABLE, start, site);
    header_of(start)->freed = site;
    shadow_poison(start, header_of(start)->size, SHADOW_FREED);
}

static void discard(struct manager *self, addr_t start, site_t site)
{
    struct arena *arena = as_arena(self);
    end_object(start, site);
    arena->used -= header_of(start)->size;
    arena->current = span_of_object(start);
    arena->bump = start - GAP;
}

/* The first object, live or not, whose header is at or above `from`. */
static addr_t next_object(const struct span *span, addr_t from)
{
    addr_t mark = shadow_find_above(from + GRANULE, span->carved, SHADOW_OBJECT);
    return mark && header_of(mark + GRANULE)->size < span->end - mark ? mark + GRANULE : 0;
}

static addr_t end_of(addr_t start)
{
    return start + round_up(header_of(start)->size, GRANULE);
}

static void walk(struct manager *self, block_visitor *visit, void *context)
{
    const struct arena *arena = as_arena(self);
    if (arena->released) /* a stale pointer to the arena itself is explained too */
        visit(&(struct block){BLOCK_QUARANTINED,
                              {address_of(arena->first), floor_of(arena, arena->first)},
                              address_of(arena->first),
                              ARENA_BYTES,
                              .freed = arena->released_at},
              context);
    for (const struct span *span = arena->first; span; span = pointer_to(span->next)) {
        addr_t done = floor_of(arena, span);
        for (addr_t start; (start = next_object(span, done)); done = end_of(start)) {
            const struct header *header = header_of(start);
            block_visit_reusable(done, start - GAP, visit, context);
            visit(&(struct block){is_live(start) ? BLOCK_ALLOCATED : BLOCK_QUARANTINED,
                                  {start - GAP, end_of(start)},
                                  start,
                                  header->size,
                                  header->allocated,
                                  .freed = header->freed},
                  context);
        }
        block_visit_reusable(done, span->carved, visit, context);
    }
}

void arena_reset(struct arena *arena, site_t site)
{
    for (const struct span *span = arena->first; span; span = pointer_to(span->next))
        for (addr_t start = floor_of(arena, span); (start = next_object(span, start));
             start = end_of(start))
            if (is_live(start))
                end_object(start, site);
    arena->current = arena->first;
    arena->bump = floor_of(arena, arena->first);
    arena->used = 0;
}

static bool unmap_oldest(struct mem_lender *self)
{
    (void)self;
    irq_state state = irq_lock();
    struct arena *arena = retired.oldest;
    if (arena) {
        retired.oldest = arena->next_retired;
        retired.bytes -= arena->mapped;
    }
    irq_unlock(state);
    for (struct span *span = arena ? arena->first : NULL, *next; span; span = next) {
        next = pointer_to(span->next);
        span_destroy(span, SHADOW_FREED);
        mem_unmap(address_of(span), span->end - address_of(span));
    }
    return arena;
}

void arena_release(struct arena *arena, site_t site)
{
    static struct mem_lender lender = {unmap_oldest};
    arena_reset(arena, site);
    arena->released = true;
    arena->released_at = site;
    if (!arena->mapped)
        return;
    struct range region = mem_region();
    while (retired.bytes + arena->mapped > (region.end - region.start) / RETIRED_SHARE &&
           unmap_oldest(&lender)) {
    }
    irq_state state = irq_lock();
    *(retired.oldest ? &retired.youngest->next_retired : &retired.oldest) = arena;
    retired.youngest = arena;
    retired.bytes += arena->mapped;
    irq_unlock(state);
    mem_on_shortage(&lender);
}

void arena_forget_retired(void)
{
    retired.oldest = NULL;
    retired.bytes = 0;
}

static struct bounds bounds(struct manager *self)
{
    const struct arena *arena = as_arena(self);
    const struct span *span = arena->current;
    bytes_t size = arena->mapped ? arena->mapped : span->end - address_of(span);
    return (struct bounds){address_of(span), arena->bump, span->end,
                           arena->limit ? arena->limit : size, 0};
}

static bytes_t used(struct manager *self)
{
    return as_arena(self)->used;
}

static bool check(struct manager *self, site_t site)
{
    const struct arena *arena = as_arena(self);
    for (const struct span *span = arena->first; span; span = pointer_to(span->next)) {
        addr_t mark = floor_of(arena, span);
        while ((mark = shadow_find_above(mark, span->carved, SHADOW_OBJECT))) {
            addr_t start = mark + GRANULE;
            if (header_of(start)->span != address_of(span) ||
                header_of(start)->size >= span->end - mark) {
                finding_raise_damage("guard bytes were overwritten", start - GAP, site);
                return false;
            }
            mark = end_of(start);
        }
    }
    return true;
}

static const struct manager_ops arena_ops = {
    .name = "arena",
    .guards = true,
    .alloc = allocate,
    .free = release_one,
    .size_of = size_of,
    .walk = walk,
    .bounds = bounds,
    .check = check,
    .used = used,
    .discard = discard,
};
