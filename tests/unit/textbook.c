#include "harness.h"
#include "heap/textbook/core.h"

static struct textbook state;
static struct manager *const heap = &state.manager;
static addr_t a, b, c, d, e;

/* Five blocks of 48 bytes, and the free rest of a chunk. */
static void start(void (*init)(struct textbook *, struct range, bool), const char *settings)
{
    machine_reset();
    init(&state, (struct range){mem_region().start, mem_region().start + 65536}, false);
    default_manager = heap;
    EXPECT(!textbook_configure(as_textbook(heap), settings));
    a = get(heap, 40), b = get(heap, 40), c = get(heap, 40), d = get(heap, 40), e = get(heap, 40);
}

static bool is_free(addr_t block, bytes_t size)
{
    return HEADER(block) == size && FOOTER(block) == size && heap->ops->check(heap, HERE);
}

static void (*const inits[])(struct textbook *, struct range, bool) = {implicit_init, explicit_init,
                                                                       segregated_init};

TEST(textbook_blocks_have_two_tags_and_at_least_16_bytes)
{
    for (size_t i = 0; i < COUNT(inits); i++) {
        start(inits[i], "");
        EXPECT(state.brk - state.base == 16 + 4096);
        for (bytes_t size = 1; size <= 64; size++) {
            addr_t block = get(heap, size);
            EXPECT(HEADER(block) == (round_up(size, 8) + 8 + 1) && FOOTER(block) == HEADER(block));
        }
    }
}

TEST(textbook_free_merges_in_all_four_cases)
{
    for (size_t i = 0; i < COUNT(inits); i++) {
        start(inits[i], "");
        put(heap, b);
        EXPECT(is_free(b, 48));
        put(heap, c);
        EXPECT(is_free(b, 96));
        put(heap, a);
        EXPECT(is_free(a, 144));
        put(heap, e), put(heap, d);
        EXPECT(is_free(a, 4096));
    }
}

TEST(textbook_splits_only_if_enough_remains)
{
    for (size_t i = 0; i < COUNT(inits); i++) {
        start(inits[i], "fit=best");
        put(heap, b);
        EXPECT(get(heap, 32) == b && size_of_block(b) == 48);
        put(heap, b);
        EXPECT(get(heap, 24) == b && is_free(b + 32, 16));
        start(inits[i], "fit=best split=32");
        put(heap, b);
        EXPECT(get(heap, 24) == b && size_of_block(b) == 48);
    }
}

TEST(textbook_realloc_takes_each_path)
{
    for (size_t i = 0; i < COUNT(inits); i++) {
        start(inits[i], "");
        bool full = false;
        memset(pointer_to(b), 9, 40);
        EXPECT(manager_realloc(heap, a, 8, HERE, &full) == a && is_free(a + 16, 32));
        put(heap, c);
        EXPECT(manager_realloc(heap, b, 88, HERE, &full) == b && block_after(b) == d);
        EXPECT(manager_realloc(heap, e, 9000, HERE, &full) == e && state.brk > e + 9000);
        addr_t moved = manager_realloc(heap, b, 200, HERE, &full);
        EXPECT(moved > e && *(uint8_t *)pointer_to(moved + 39) == 9 && is_free(a + 16, 128));
        EXPECT(!full && !manager_realloc(heap, d, 70000, HERE, &full) && full && is_allocated(d));
    }
}

TEST(textbook_survives_a_repeated_free)
{
    for (size_t i = 0; i < COUNT(inits); i++) {
        start(inits[i], "");
        put(heap, b), put(heap, b), put(heap, c), put(heap, c), put(heap, b);
        EXPECT(is_free(b, 96) && get(heap, 88) != get(heap, 88));
    }
}

TEST(textbook_fit_and_order_choose_different_blocks)
{
    static const struct {
        const char *settings;
        int chosen;
    } cases[] = {{"order=lifo", 2}, {"order=address", 0}, {"fit=best", 1}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        start(explicit_init, cases[i].settings);
        addr_t holes[3];
        for (int k = 0; k < 3; k++)
            holes[k] = get(heap, k == 1 ? 100 : 200), (void)get(heap, 8);
        for (int k = 0; k < 3; k++)
            put(heap, holes[k]);
        EXPECT(get(heap, 80) == holes[cases[i].chosen]);
    }
    start(implicit_init, "fit=next");
    put(heap, b);
    EXPECT(get(heap, 8) > e);
    EXPECT(textbook_configure(as_textbook(heap), "fit=worst") &&
           textbook_configure(as_textbook(heap), "chunk=20"));
}

static void expect_damage(const char *words)
{
    EXPECT(!heap->ops->check(heap, HERE));
    struct finding found = take_finding();
    EXPECT(found.kind == FINDING_HEAP_CORRUPTION && strstr(found.detail, words));
    start(explicit_init, "");
    put(heap, b);
}

TEST(textbook_checker_finds_each_kind_of_damage)
{
    start(explicit_init, "");
    put(heap, b);
    HEADER(c) += 4;
    expect_damage("alignment");
    FOOTER(c) ^= ALLOCATED;
    expect_damage("differs from its footer");
    HEADER(c) = FOOTER(c) = 48;
    expect_damage("both free");
    WORD(b) = 0x1000;
    expect_damage("out of the heap");
    WORD(b) = d;
    expect_damage("allocated block is on a free list");
    WORD(b) = b;
    expect_damage("links disagree");
    HEADER(d) = FOOTER(d) = 48;
    expect_damage("count different");
    HEADER(state.brk) = 0;
    expect_damage("epilogue");
}
