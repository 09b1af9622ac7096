/* A reached block is painted in the shadow, header and payload. The walker then passes it by, and
 * a second pointer into it is dismissed at once. */
#include "heap/leaks.h"

#include "heap/guarded_block.h"

static bytes_t size_at(const struct guarded *heap, addr_t start)
{
    return tag_length(WORD(start - guarded_lead(heap))) - guarded_lead(heap) - TRAILER;
}

/* Poison inside a block, such as that of a task's stack frames, is left as it is. */
static void repaint(addr_t start, bytes_t size, uint8_t from, uint8_t to)
{
    for (uint8_t *shadow = shadow_of(start); shadow < shadow_of(start + size); shadow++)
        if (*shadow == from)
            *shadow = to;
}

/* The unreached block that `pointer` leads into, or 0. */
static addr_t block_at(const struct guarded *heap, addr_t pointer)
{
    if (guarded_has_header(heap, pointer))
        return pointer;
    addr_t at = round_down(pointer - 1, GRANULE);
    if (shadow_is_poison(*shadow_of(at)) && !shadow_is_stack_poison(*shadow_of(at)))
        return 0;
    for (; at >= heap->first_payload - GRANULE && *shadow_of(at) != SHADOW_REACHED; at -= GRANULE)
        if (*shadow_of(at) == SHADOW_HEADER)
            return at + GRANULE;
    return 0;
}

void leaks_reach(struct leak_scan *scan, addr_t pointer)
{
    const struct guarded *heap = scan->heap;
    if (pointer < heap->first_payload || pointer >= heap->pool.bump)
        return;
    addr_t start = block_at(heap, pointer);
    if (!start || !guarded_is_live(start, guarded_lead(heap)))
        return;
    *shadow_of(start - GRANULE) = SHADOW_REACHED;
    repaint(start, size_at(heap, start), SHADOW_OPEN, SHADOW_REACHED);
    SEAL(start) = scan->pending;
    scan->pending = start;
}

/* A packed structure may hold a pointer at any byte. Chance matches would be four times as many,
 * so such a word counts only if it is exactly a block's start. */
static void reach_unaligned(struct leak_scan *scan, unsigned word, unsigned next_word)
{
    for (unsigned shift = 8; shift < 32; shift += 8) {
        addr_t pointer = word >> shift | next_word << (32 - shift);
        if (guarded_has_header(scan->heap, pointer))
            leaks_reach(scan, pointer);
    }
}

void leaks_scan_range(struct leak_scan *scan, struct range range)
{
    struct range own = {address_of(scan->heap), address_of(scan->heap + 1)};
    for (addr_t at = round_up(range.start, 4); at + 4 <= range.end; at += 4) {
        uint8_t code = *shadow_of(at);
        if ((shadow_is_poison(code) && code != SHADOW_REACHED) || range_holds(own, at))
            continue;
        leaks_reach(scan, WORD(at));
        if (at + 4 < range.end && WORD(at + 4))
            reach_unaligned(scan, WORD(at), WORD(at + 4));
    }
}

void leaks_visit(struct guarded *heap, leak_roots *roots, const void *roots_context, bool reached,
                 block_visitor *visit, void *context)
{
    irq_state state = irq_lock();
    struct leak_scan scan = {heap, 0};
    roots(&scan, roots_context);
    while (scan.pending) {
        addr_t start = scan.pending;
        scan.pending = SEAL(start);
        leaks_scan_range(&scan, (struct range){start, start + size_at(heap, start)});
    }
    if (!reached)
        heap->manager.ops->walk(&heap->manager, visit, context);

    addr_t at = heap->first_payload - GRANULE;
    while ((at = shadow_find_above(at, heap->pool.bump, SHADOW_REACHED))) {
        addr_t start = at + GRANULE;
        *shadow_of(at) = SHADOW_HEADER;
        repaint(start, size_at(heap, start), SHADOW_REACHED, SHADOW_OPEN);
        SEAL(start) = seal_for(WORD(start - guarded_lead(heap)), SITE(start));
        if (reached)
            visit(&(struct block){BLOCK_ALLOCATED, .start = start, size_at(heap, start),
                                  SITE(start), .callers = guarded_callers(heap, start),
                                  guarded_depth(heap)},
                  context);
        at = start + round_up(size_at(heap, start), GRANULE);
    }
    irq_unlock(state);
}
