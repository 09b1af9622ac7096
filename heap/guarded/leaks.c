/* A reached block gets a mark in the shadow, just before its header's. Its payload is painted as
 * seen, so that a second pointer into it is dismissed at once; hooks let that pass, a little
 * slower. All of this runs with interrupts masked, and breathes between its steps. */
#include "heap/guarded/leaks.h"

#include "heap/guarded/validate.h"

enum {
    STEP = 16 * GRANULE /* the bytes whose shadow is gone through in one breath */
};

static uint8_t *mark_of(addr_t start)
{
    return shadow_of(start) - 2;
}

static bool is_reached(addr_t start)
{
    return *mark_of(start) == SHADOW_REACHED || *mark_of(start) == SHADOW_PENDING;
}

bool leaks_breathe(struct leak_scan *scan)
{
    irq_allow_pending(scan->state);
    return scan->marks.heap->scan_number == scan->number;
}

/* Whether a loop over the shadow, which has come to `at`, may go on. */
HOT bool goes_on(struct leak_scan *scan, addr_t at)
{
    return at % STEP || leaks_breathe(scan);
}

/* The start of the block that `pointer` leads into, or 0. It may be 0 for one that is painted. */
static addr_t block_at(struct leak_scan *scan, const struct guarded *heap, addr_t pointer)
{
    if (has_header(&heap->chunks, pointer))
        return pointer;
    addr_t at = round_down(pointer - 1, GRANULE);
    if (shadow_is_poison(*shadow_of(at)) && !shadow_is_stack_poison(*shadow_of(at)))
        return 0;
    for (; at > heap->chunks.first && *shadow_of(at) != SHADOW_SEEN && goes_on(scan, at);
         at -= GRANULE)
        if (*shadow_of(at) == SHADOW_HEADER)
            return at + GRANULE;
    return 0;
}

void leaks_reach_in(struct leak_scan *scan, struct leak_marks *marks, addr_t pointer)
{
    const struct guarded *heap = marks->heap;
    if (pointer < heap->chunks.first + sizeof(struct header) || pointer >= heap->chunks.bump)
        return;
    addr_t start = block_at(scan, heap, pointer);
    if (!start || !leaks_breathe(scan) || is_reached(start) || !is_allocated(heap, start))
        return;
    if (marks->count < COUNT(marks->stack)) {
        *mark_of(start) = SHADOW_REACHED;
        marks->stack[marks->count++] = start;
    } else {
        *mark_of(start) = SHADOW_PENDING;
        marks->first_pending = MIN(marks->first_pending, start);
    }
    /* Poison inside a block, such as that of a task's stack frames, is left as it is. */
    for (addr_t at = start, end = start + payload_size(heap, start); at < end && goes_on(scan, at);
         at += GRANULE)
        if (*shadow_of(at) == SHADOW_OPEN)
            *shadow_of(at) = SHADOW_SEEN;
}

void leaks_reach(struct leak_scan *scan, addr_t pointer)
{
    if (pointer < NULL_PAGE)
        return;
    leaks_reach_in(scan, &scan->marks, pointer);
    for (const struct annex *annex = scan->annexes; annex && leaks_breathe(scan);
         annex = annex->next)
        annex->reach(scan, pointer);
}

void leaks_reach_register(struct leak_scan *scan, addr_t value)
{
    leaks_reach(scan, value);
    for (addr_t start = round_up(value, GRANULE); start - value <= sizeof(struct header);
         start += GRANULE)
        if (shadow_marks(start, SHADOW_HEADER))
            leaks_reach(scan, start);
    (void)leaks_breathe(scan);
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
    struct range own = {address_of(scan->marks.heap), address_of(scan->marks.heap + 1)}, hole = {0};
    for (addr_t at = round_up(range.start, 4); at + 4 <= range.end && leaks_breathe(scan);
         at += 4) {
        if (at >= hole.end && !(scan->holes && (hole = scan->holes(at)).end))
            hole = (struct range){~0U, ~0U};
        if (at >= hole.start) {
            at = round_down(hole.end - 1, 4);
            continue;
        }
        uint8_t code = is_shadowed(at) ? *shadow_of(at) : SHADOW_OPEN;
        if ((shadow_is_poison(code) && code != SHADOW_SENT) || range_holds(own, at) ||
            (scan->annexes && annex_of(at) != within))
            continue;
        leaks_reach(scan, WORD(at));
        if (at + 4 < range.end && WORD(at + 4))
            reach_unaligned(scan, WORD(at), WORD(at + 4));
    }
}

void leaks_scan_range(struct leak_scan *scan, struct range range)
{
    const struct chunks *chunks = &scan->marks.heap->chunks;
    scan_words(scan, (struct range){range.start, MIN(range.end, chunks->first)}, NULL);
    scan_words(scan, (struct range){MAX(range.start, chunks->bump), range.end}, NULL);
}

/* The next block whose pointers are to be followed, or 0. */
static addr_t next_pending(struct leak_scan *scan, struct leak_marks *marks)
{
    if (marks->count)
        return marks->stack[--marks->count];
    for (addr_t at = marks->first_pending; at < marks->heap->chunks.bump && goes_on(scan, at);
         at += GRANULE) {
        if (*mark_of(at) == SHADOW_PENDING) {
            *mark_of(at) = SHADOW_REACHED;
            return marks->first_pending = at;
        }
    }
    marks->first_pending = ~0U;
    return 0;
}

bool leaks_follow(struct leak_scan *scan, struct leak_marks *marks)
{
    bool had_any = false;
    for (addr_t start; leaks_breathe(scan) && (start = next_pending(scan, marks)); had_any = true)
        if (is_allocated(marks->heap, start))
            scan_words(scan, (struct range){start, start + payload_size(marks->heap, start)},
                       marks == &scan->marks ? NULL : annex_of(start - GRANULE));
    return had_any;
}

static void clear_marks(struct leak_scan *scan, struct guarded *heap)
{
    heap->new_mark = SHADOW_RED_ZONE;
    for (addr_t at = heap->chunks.first - TAG_BYTES; at < heap->chunks.bump && goes_on(scan, at);
         at += GRANULE) {
        uint8_t *code = shadow_of(at);
        if (*code == SHADOW_SEEN)
            *code = SHADOW_OPEN;
        else if (*code == SHADOW_REACHED || *code == SHADOW_PENDING)
            *code = SHADOW_RED_ZONE;
    }
    heap->has_marks = !leaks_breathe(scan);
}

void leaks_begin(struct leak_scan *scan, struct leak_marks *marks)
{
    struct guarded *heap = marks->heap;
    if (heap->has_marks) /* those of a scan that this one has interrupted */
        clear_marks(scan, heap);
    heap->has_marks = true;
    heap->new_mark = SHADOW_REACHED;
    marks->count = 0;
    marks->first_pending = ~0U;
}

struct choice {
    bool reached;
    block_visitor *visit;
    void *context;
};

static void visit_if_chosen(const struct block *block, void *context)
{
    const struct choice *choice = context;
    if (block->state == BLOCK_ALLOCATED && is_reached(block->start) == choice->reached)
        choice->visit(block, choice->context);
}

void leaks_finish(struct leak_scan *scan, struct guarded *heap, bool reached, block_visitor *visit,
                  void *context)
{
    irq_unlock(scan->state);
    guarded_walk(heap, visit_if_chosen, &(struct choice){reached, visit, context});
    (void)irq_lock();
    if (leaks_breathe(scan))
        clear_marks(scan, heap);
}

bool leaks_visit(struct guarded *heap, leak_roots *roots, const void *roots_context, bool reached,
                 block_visitor *visit, void *context)
{
    struct leak_scan scan = {{heap}, &heap->manager == default_manager ? annexes : NULL};
    scan.state = irq_lock();
    scan.number = ++heap->scan_number;
    leaks_begin(&scan, &scan.marks);
    for (const struct annex *annex = scan.annexes; annex && leaks_breathe(&scan);
         annex = annex->next)
        annex->begin(&scan);
    roots(&scan, roots_context);
    for (bool has_more = true; has_more;) {
        has_more = leaks_follow(&scan, &scan.marks);
        for (const struct annex *annex = scan.annexes; annex; annex = annex->next)
            has_more |= annex->follow(&scan);
    }
    leaks_finish(&scan, heap, reached, visit, context);
    for (const struct annex *annex = scan.annexes; annex; annex = annex->next)
        annex->finish(&scan, reached, visit, context);
    bool is_whole = leaks_breathe(&scan);
    irq_unlock(scan.state);
    return is_whole;
}
