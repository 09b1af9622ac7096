/* One conformance suite and one model test, over every manager. */
#include "harness.h"
#include "heap/arena/arena.h"
#include "heap/chunks/fast.h"
#include "heap/objects/gc.h"
#include "heap/objects/refcount.h"
#include "heap/textbook/textbook.h"

enum {
    LIMIT = 1 << 17,
    SLOTS = 96,
    HANDLERS_SLOTS = 8,
};

static struct root *no_roots;

static void fake_callers(site_t site, site_t *callers, unsigned depth)
{
    while (depth--)
        callers[depth] = site_in_code(site_return_address(site) + 2 * depth);
}

static bool is(const char *name, const char *wanted)
{
    return strncmp(name, wanted, strlen(wanted)) == 0;
}

/* A textbook allocator's name is followed by its settings. */
static struct manager *start(const char *name)
{
    machine_reset();
    arena_forget_retired();
    struct manager *heap = new_guarded(LIMIT);
    struct range space = {mem_region().start, mem_region().start + LIMIT};
    void *state = in_ram(1024);
    if (is(name, "guarded frames"))
        guarded_keep_callers(as_guarded(heap), 3, fake_callers);
    if (is(name, "guarded slack"))
        guarded_set_budget(as_guarded(heap), LIMIT / 2, HERE);
    if (is(name, "guarded"))
        return heap;
    if (is(name, "arena"))
        return &arena_create(0)->manager;
    if (is(name, "refcount") || is(name, "gc")) {
        is(name, "gc") ? gc_init(state, &no_roots) : refcount_init(state, &no_roots);
        return state;
    }
    if (is(name, "fast")) {
        fast_init(state, space, false);
        return default_manager = &((struct fast *)state)->manager;
    }
    (is(name, "implicit")   ? implicit_init
     : is(name, "explicit") ? explicit_init
                            : segregated_init)(state, space, false);
    heap = default_manager = state;
    EXPECT(!textbook_configure(as_textbook(heap), name + strcspn(name, " ")));
    return heap;
}

static void conforms(const char *name)
{
    struct manager *heap = start(name);
    addr_t blocks[65];
    for (bytes_t size = 0; size <= 64; size++) {
        bytes_t usable;
        addr_t block = blocks[size] = get(heap, size);
        EXPECT(block && block % 8 == 0 && manager_of(block) == heap && is_usable(block, size));
        EXPECT(heap->ops->size_of(heap, block, &usable) && usable >= size);
        EXPECT(!heap->ops->guards || (usable == size && !is_usable(block + size, 1)));
        memset(pointer_to(block), (int)size, size);
    }
    EXPECT(totals_of(heap).blocks[BLOCK_ALLOCATED] == 65);
    for (bytes_t align = 16; align <= 4096; align *= 2) {
        addr_t block = heap->ops->alloc(heap, align / 2 + 1, align, HERE);
        EXPECT(block && block % align == 0);
        memset(pointer_to(block), 0xFF, align / 2 + 1);
    }
    for (bytes_t size = ~0U; size > ~0U - 64; size--)
        EXPECT(!get(heap, size) && !get(heap, size / 2) && !get(heap, size / 8));
    for (bytes_t size = 1; size <= 64; size++) {
        addr_t moved = manager_realloc(heap, blocks[size], 3 * size, HERE, &(bool){0});
        EXPECT(moved && is_usable(moved, 3 * size));
        for (bytes_t i = 0; i < size; i++)
            EXPECT(*(uint8_t *)pointer_to(moved + i) == size);
        put(heap, moved);
    }
    EXPECT(heap->ops->check(heap, HERE));
    EXPECT(is(name, "arena") || totals_of(heap).blocks[BLOCK_ALLOCATED] == 1 + 9);
}

/* The reference: which blocks are live and, for the guarded heap, which wait in quarantine. */
static struct {
    struct manager *heap;
    struct slot {
        addr_t start;
        bytes_t size;
        uint8_t fill;
    } slots[SLOTS + HANDLERS_SLOTS];
    struct {
        addr_t start;
        bytes_t bytes;
    } queue[1 << 16];
    unsigned oldest, youngest;
    bytes_t queued;
    addr_t walked_to;
    enum block_state last_state;
    unsigned seen;
} model;

static void expect_contents(const struct slot *slot, addr_t start, bytes_t size)
{
    for (bytes_t i = 0; i < size; i++)
        EXPECT(*(uint8_t *)pointer_to(start + i) == slot->fill);
}

static void note_free(const struct slot *slot)
{
    if (!as_guarded(model.heap) || interrupt_handler)
        return;
    bytes_t bytes = round_up(slot->size, 8) + 16 + 8 * as_guarded(model.heap)->depth;
    if (bytes <= as_guarded(model.heap)->quarantine.budget) {
        model.queue[model.youngest].start = slot->start;
        model.queued += model.queue[model.youngest++].bytes = bytes;
    }
    while (model.queued > as_guarded(model.heap)->quarantine.budget)
        model.queued -= model.queue[model.oldest++].bytes;
}

static void operate(struct slot *slot)
{
    struct manager *heap = model.heap;
    bytes_t size = below(8U << below(9)), align = below(16) ? MIN_ALIGN : 16U << below(4);
    addr_t start = 0;
    expect_contents(slot, slot->start, slot->size);
    if (slot->start && size && below(4) == 0) {
        start = manager_realloc(heap, slot->start, size, HERE, &(bool){0});
        EXPECT(start);
        expect_contents(slot, start, MIN(size, slot->size));
        note_free(slot);
    } else if (slot->start) {
        put(heap, slot->start);
        note_free(slot);
        size = 0;
    } else {
        start = heap->ops->alloc(heap, size, align, HERE);
        EXPECT(start && start % align == 0);
    }
    *slot = (struct slot){start, size, (uint8_t)below(256)};
    if (start)
        memset(pointer_to(start), slot->fill, size);
}

static void compare_block(const struct block *block, void *context)
{
    bool tiles = model.heap == default_manager;
    EXPECT(!tiles || !model.walked_to || block->extent.start == model.walked_to);
    EXPECT(block->state != BLOCK_DAMAGED);
    EXPECT(!tiles || block->state != BLOCK_REUSABLE || model.last_state != BLOCK_REUSABLE);
    model.walked_to = block->extent.end;
    model.last_state = block->state;
    if (block->state != BLOCK_ALLOCATED && model.heap->ops->guards)
        for (addr_t at = block->extent.start; at < block->extent.end; at += GRANULE)
            EXPECT(!is_usable(at, 1));
    for (size_t i = 0; block->state == BLOCK_ALLOCATED && i < COUNT(model.slots); i++)
        model.seen += model.slots[i].start == block->start && model.slots[i].size <= block->size;
    (void)context;
}

static void compare_all(void)
{
    struct manager *heap = model.heap;
    void (*handler)(void) = interrupt_handler;
    EXPECT(heap->ops->check(heap, HERE));
    interrupt_handler = NULL;
    model.walked_to = model.seen = model.last_state = 0;
    heap->ops->walk(heap, compare_block, NULL);
    unsigned live = 0;
    for (const struct slot *slot = model.slots; slot < model.slots + COUNT(model.slots); slot++) {
        live += slot->start != 0;
        EXPECT(is_usable(slot->start, slot->size));
        EXPECT(!slot->start || !heap->ops->guards || !is_usable(slot->start + slot->size, 1));
    }
    EXPECT(model.seen == live);
    EXPECT(as_arena(heap) || totals_of(heap).blocks[BLOCK_ALLOCATED] == live);
    if (as_guarded(heap) && !handler) {
        EXPECT(totals_of(heap).bytes[BLOCK_QUARANTINED] == model.queued);
        struct block block;
        for (unsigned i = model.oldest; i < model.youngest; i++)
            EXPECT(guarded_describe(as_guarded(heap), model.queue[i].start, &block) &&
                   block.state == BLOCK_QUARANTINED);
    }
    interrupt_handler = handler;
}

static void interrupt(void)
{
    if (below(3) == 0)
        operate(&model.slots[SLOTS + below(HANDLERS_SLOTS)]);
}

static void follows_the_model(const char *name, bool with_interrupts)
{
    for (unsigned trial = 1; trial <= 3; trial++) {
        interrupt_handler = NULL;
        memset(&model, 0, sizeof model);
        model.heap = start(name);
        seed(trial);
        interrupt_handler = with_interrupts ? interrupt : NULL;
        for (int round = 0; round < (is(name, "arena") ? 2000 : 10000); round++) {
            operate(&model.slots[below(SLOTS)]);
            if (round % 97 == 0)
                compare_all();
        }
    }
}

#define MANAGER(id, name)                                                                          \
    TEST(id##_conforms)                                                                            \
    {                                                                                              \
        conforms(name);                                                                            \
    }                                                                                              \
    TEST(id##_follows_the_model)                                                                   \
    {                                                                                              \
        follows_the_model(name, false);                                                            \
    }
#define INTERRUPTED(id, name)                                                                      \
    TEST(id##_is_safe_in_interrupts)                                                               \
    {                                                                                              \
        follows_the_model(name, true);                                                             \
    }

MANAGER(guarded, "guarded")
MANAGER(guarded_with_frames, "guarded frames")
MANAGER(guarded_with_slack, "guarded slack")
MANAGER(fast, "fast")
MANAGER(implicit, "implicit")
MANAGER(implicit_next_fit, "implicit fit=next")
MANAGER(explicit, "explicit")
MANAGER(explicit_next_fit, "explicit fit=next order=address split=64")
MANAGER(segregated, "segregated")
MANAGER(segregated_next_fit, "segregated fit=next classes=32,512 chunk=16")
MANAGER(arena, "arena")
MANAGER(refcount, "refcount")
MANAGER(gc, "gc")
INTERRUPTED(guarded, "guarded")
INTERRUPTED(fast, "fast")
INTERRUPTED(segregated, "segregated")
INTERRUPTED(arena, "arena")

TEST(fast_merges_and_runs_for_ever)
{
    struct manager *heap = start("fast");
    static addr_t blocks[LIMIT / 16];
    for (bytes_t size = 12; size < LIMIT / 2; size = size * 3 / 2) {
        unsigned count = 0;
        while ((blocks[count] = get(heap, size)))
            count++;
        EXPECT(count == (LIMIT - 8) / fast_chunk_size(size));
        while (count)
            put(heap, blocks[--count]);
    }
}
