/* A reached block is painted in the shadow, header and payload. The walker then passes it by, and
 * a second pointer into it is dismissed at once. */
#include "heap/guarded/leaks.h"

#include "heap/guarded/validate.h"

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
    if (has_header(&heap->chunks, pointer))
        return pointer;
    addr_t at = round_down(pointer - 1, GRANULE);
    if (shadow_is_poison(*shadow_of(at)) && !shadow_is_stack_poison(*shadow_of(at)))
        return 0;
    for (; at > heap->chunks.first && *shadow_of(at) != SHADOW_REACHED; at -= GRANULE)
        if (*shadow_of(at) == SHADOW_HEADER)
            return at + GRANULE;
    return 0;
}

void leaks_reach_in(struct leak_scan *scan, addr_t pointer)
{
    const struct guarded *heap = scan->heap;
    if (pointer < heap->chunks.first + sizeof(struct header) || pointer >= heap->chunks.bump)
        return;
    addr_t start = block_at(heap, pointer);
    if (!start || !header_is_allocated(header_of(start)))
        return;
    *shadow_of(start - GRANULE) = SHADOW_REACHED;
    repaint(start, payload_size(heap, start), SHADOW_OPEN, SHADOW_REACHED);
    header_link(header_of(start), scan->pending);
    scan->pending = start;
}

void leaks_reach(struct leak_scan *scan, addr_t pointer)
{
    leaks_reach_in(scan, pointer);
    for (const struct annex *annex = scan->annexes; annex; annex = annex->next)
        annex->reach(pointer);
}

void leaks_reach_register(struct leak_scan *scan, addr_t value)
{
    leaks_reach(scan, value);
    for (addr_t start = round_up(value, GRANULE); start - value <= sizeof(struct header);
         start += GRANULE)
        if (shadow_marks(start, SHADOW_HEADER))
            leaks_reach(scan, start);
}

/* A packed structure may hold a pointer at any byte. Chance matches would be four times as many,
 * so such a word counts only if it is exactly a block's start. */
static void reach_unaligned(struct leak_scan *scan, unsigned word, unsigned next_word)
{
    for (unsigned shift = 8; shift < 32; shift += 8) {
        addr_t pointer = word >> shift | next_word << (32 - shift);
        if (shadow_marks(pointer, SHADOW_HEADER))
            leaks_reach(scan, pointer);
    }
}

/* `within` is the annex whose block this is, or NULL. Another's blocks inside it are passed over.
 */
static void scan_words(struct leak_scan *scan, struct range range, const struct annex *within)
{
    struct range own = {address_of(scan->heap), address_of(scan->heap + 1)};
    for (addr_t at = round_up(range.start, 4); at + 4 <= range.end; at += 4) {
        uint8_t code = is_shadowed(at) ? *shadow_of(at) : SHADOW_OPEN;
        if ((shadow_is_poison(code) && code != SHADOW_REACHED) || range_holds(own, at) ||
            (scan->annexes && annex_of(at) != within))
            continue;
        leaks_reach(scan, WORD(at));
        if (at + 4 < range.end && WORD(at + 4))
            reach_unaligned(scan, WORD(at), WORD(at + 4));
    }
}

void leaks_scan_range(struct leak_scan *scan, struct range range)
{
    const struct chunks *chunks = &scan->heap->chunks;
    scan_words(scan, (struct range){range.start, MIN(range.end, chunks->first)}, NULL);
    scan_words(scan, (struct range){MAX(range.start, chunks->bump), range.end}, NULL);
}

bool leaks_follow(struct leak_scan *own, struct leak_scan *scan)
{
    bool had_any = own->pending;
    while (own->pending) {
        addr_t start = own->pending;
        own->pending = header_next(header_of(start));
        header_seal(header_of(start));
        struct range payload = {start, start + payload_size(own->heap, start)};
        scan_words(scan, payload, own == scan ? NULL : annex_of(start - GRANULE));
    }
    return had_any;
}

void leaks_finish(struct guarded *heap, bool reached, block_visitor *visit, void *context)
{
    if (!reached)
        guarded_walk(heap, visit, context);
    addr_t at = heap->chunks.first + TAG_BYTES;
    while ((at = shadow_find_above(at, heap->chunks.bump, SHADOW_REACHED))) {
        struct block block;
        *shadow_of(at) = SHADOW_HEADER;
        (void)guarded_describe(heap, at + GRANULE, &block);
        repaint(block.start, block.size, SHADOW_REACHED, SHADOW_OPEN);
        if (reached)
            visit(&block, context);
        at = block.extent.end + TAG_BYTES;
    }
}

void leaks_visit(struct guarded *heap, leak_roots *roots, const void *roots_context, bool reached,
                 block_visitor *visit, void *context)
{
    irq_state state = irq_lock();
    struct leak_scan scan = {heap, 0, &heap->manager == default_manager ? annexes : NULL};
    roots(&scan, roots_context);
    for (bool has_more = true; has_more;) {
        has_more = leaks_follow(&scan, &scan);
        for (const struct annex *annex = scan.annexes; annex; annex = annex->next)
            has_more |= annex->follow(&scan);
    }
    leaks_finish(heap, reached, visit, context);
    for (const struct annex *annex = scan.annexes; annex; annex = annex->next)
        annex->finish(reached, visit, context);
    irq_unlock(state);
}
