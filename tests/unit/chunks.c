/* The free lists, where the managers' tests do not reach. */
#include "harness.h"

enum {
    HOLES = 6
};

static struct chunks *chunks;
static addr_t holes[HOLES], walls[HOLES];

static addr_t take(bytes_t size)
{
    return chunks_take(chunks, size, true, true);
}

/* A full heap, with free chunks of one bin between taken ones. The first is the largest, and is
 * last in its list. Interrupts stay masked until finish(). */
static void make_holes(void)
{
    machine_reset();
    (void)irq_lock();
    chunks = in_ram(sizeof *chunks);
    chunks_init(chunks, (struct range){mem_region().start, mem_region().start + 8192}, true);
    for (int i = 0; i < HOLES; i++) {
        holes[i] = take(i ? 1024 : 1104);
        walls[i] = take(256);
    }
    while (take(8)) {
    }
    for (int i = 0; i < HOLES; i++)
        chunks_free(chunks, holes[i], chunk_size(holes[i]));
}

static void finish(void)
{
    irq_unlock(false);
}

TEST(a_thorough_search_leaves_the_other_holes_where_an_ordinary_one_finds_them)
{
    make_holes();
    EXPECT(!take(1104) && chunks_take_at_any_cost(chunks, 1104, true) == holes[0]);
    for (int i = 1; i < HOLES; i++)
        EXPECT(take(1024));
    EXPECT(!chunks->is_damaged);
    finish();
}

/* A link that leads to a sound chunk which does not link back is the hard case. */
TEST(a_free_chunks_overwritten_link_or_tag_is_never_followed)
{
    for (int word = 0; word < 4; word++) {
        const addr_t wrong[] = {0, 0x41414141, walls[4], holes[5], 512};
        for (size_t i = word == 1 || word == 2; i < COUNT(wrong); i++) {
            make_holes();
            struct chunk bystanders[] = {*chunk_at(walls[4]), *chunk_at(holes[5])};
            WORD(word < 3 ? holes[2] + 4 * word : walls[2] - 4) = wrong[i];
            chunks_free(chunks, walls[2], 256);
            EXPECT(chunks->is_damaged &&
                   !memcmp(&bystanders[0], chunk_at(walls[4]), sizeof *bystanders));
            EXPECT(!memcmp(&bystanders[1], chunk_at(holes[5]), sizeof *bystanders));
            finish();
        }
    }
}

TEST(an_overwritten_cached_link_is_reported_and_not_handed_out)
{
    struct manager *heap = new_guarded(65536);
    guarded_set_budget(as_guarded(heap), 0, HERE);
    addr_t live = get(heap, 24), freed = get(heap, 24);
    put(heap, freed);
    chunk_at(freed - 12)->next = live - 12;
    EXPECT(get(heap, 24) == freed && get(heap, 24) != live);
    EXPECT_FINDING(FINDING_HEAP_CORRUPTION);
}
