/* The guarded heap's rules, as docs/heap.md numbers them. */
#include "harness.h"

enum {
    MEGABYTE = 1 << 20
};

static addr_t bump_of(struct manager *heap)
{
    return heap->ops->bounds(heap).bump;
}

static enum block_state state_at(struct manager *heap, addr_t address)
{
    struct block block;
    EXPECT(manager_locate(heap, address, &block) && range_holds(block.extent, address));
    return block.state;
}

static struct manager *without_quarantine(bytes_t limit)
{
    struct manager *heap = new_guarded(limit);
    guarded_set_budget(as_guarded(heap), 0, HERE);
    return heap;
}

TEST(rule_1_the_limit_is_a_cap_and_not_a_reservation)
{
    struct range region = mem_region();
    struct manager *heap = new_guarded(region.end - region.start);
    EXPECT(get(heap, 100) < region.start + 32);
    addr_t pages = mem_map(region.end - region.start - 65536);
    EXPECT(pages > region.start && !get(heap, 65536));
    mem_unmap(pages, region.end - region.start - 65536);
    EXPECT(get(heap, 65536));
}

TEST(rule_2_free_quarantines_and_keeps_the_bytes)
{
    struct manager *heap = new_guarded(MEGABYTE);
    for (bytes_t size = 1; size < 3000; size += size / 8 + 1) {
        addr_t block = get(heap, size);
        memset(pointer_to(block), 0x5A, size);
        put(heap, block);
        EXPECT(state_at(heap, block) == BLOCK_QUARANTINED);
        for (bytes_t i = 0; i < size; i++)
            EXPECT(*(uint8_t *)pointer_to(block + i) == 0x5A);
    }
}

TEST(rule_3_the_budget_counts_whole_blocks_oldest_first)
{
    struct manager *heap = new_guarded(MEGABYTE);
    EXPECT(heap->ops->bounds(heap).budget == 262144);
    guarded_set_budget(as_guarded(heap), 2 * MEGABYTE, HERE);
    EXPECT(heap->ops->bounds(heap).budget == MEGABYTE);
    guarded_set_budget(as_guarded(heap), 240, HERE);
    addr_t a = get(heap, 100), b = get(heap, 100), c = get(heap, 100), large = get(heap, 500);
    put(heap, b), put(heap, a);
    EXPECT(totals_of(heap).bytes[BLOCK_QUARANTINED] == 240);
    put(heap, large);
    EXPECT(state_at(heap, large) == BLOCK_QUARANTINED && state_at(heap, b) == BLOCK_QUARANTINED);
    addr_t larger = get(heap, 600);
    put(heap, larger);
    EXPECT(state_at(heap, large) == BLOCK_REUSABLE && state_at(heap, larger) == BLOCK_QUARANTINED);
    put(heap, c);
    EXPECT(state_at(heap, b) == BLOCK_REUSABLE && state_at(heap, a) == BLOCK_QUARANTINED);
    guarded_set_budget(as_guarded(heap), 0, HERE);
    EXPECT(totals_of(heap).blocks[BLOCK_QUARANTINED] == 0);
}

TEST(rule_3_with_no_budget_an_address_is_reused_at_once)
{
    struct manager *heap = without_quarantine(MEGABYTE);
    for (bytes_t size = 0; size < 5000; size += 499) {
        addr_t block = get(heap, size);
        put(heap, block);
        EXPECT(get(heap, size) == block);
    }
}

TEST(rule_4_a_hole_is_split_before_the_bump_pointer_moves)
{
    struct manager *heap = without_quarantine(MEGABYTE);
    addr_t hole = get(heap, 200);
    (void)get(heap, 8);
    addr_t bump = bump_of(heap);
    put(heap, hole);
    EXPECT(get(heap, 40) == hole && get(heap, 40) == hole + 56 && bump_of(heap) == bump);
    EXPECT(get(heap, 200) > bump);
}

TEST(rule_4_neighbours_merge_and_the_bump_pointer_never_moves_back)
{
    struct manager *heap = without_quarantine(MEGABYTE);
    addr_t a = get(heap, 100), b = get(heap, 100), c = get(heap, 100), bump = bump_of(heap);
    put(heap, a), put(heap, c), put(heap, b);
    EXPECT(totals_of(heap).blocks[BLOCK_REUSABLE] == 1 && bump_of(heap) == bump);
    EXPECT(get(heap, 344) == a && bump_of(heap) == bump);
}

TEST(rule_4_a_steady_workload_stops_the_bump_pointer)
{
    for (bytes_t budget = 0; budget <= 262144; budget += 262144) {
        machine_reset();
        struct manager *heap = new_guarded(MEGABYTE);
        guarded_set_budget(as_guarded(heap), budget, HERE);
        addr_t live[200] = {0}, halfway = 0;
        for (unsigned round = 0; round < 600000; round++) {
            addr_t *slot = &live[below(COUNT(live))];
            if (*slot)
                put(heap, *slot);
            *slot = get(heap, below(8U << below(8)));
            halfway = round == 300000 ? bump_of(heap) : halfway;
        }
        EXPECT(bump_of(heap) - halfway < 8192 && totals_of(heap).untouched > MEGABYTE / 2);
    }
}

TEST(rule_5_churn_runs_for_ever_and_a_leak_reaches_the_limit)
{
    struct manager *heap = new_guarded(MEGABYTE);
    for (int round = 0; round < 100000; round++)
        put(heap, get(heap, 100));
    EXPECT(bump_of(heap) - mem_region().start < 262144 + 2 * 120);
    unsigned leaked = 0;
    while (get(heap, 100))
        leaked++;
    EXPECT(leaked == (MEGABYTE - 8) / 120);
}

TEST(rule_6_the_quarantine_never_causes_a_failure)
{
    struct manager *heap = new_guarded(4096);
    guarded_set_budget(as_guarded(heap), 4096, HERE);
    addr_t blocks[20];
    for (int i = 0; i < 20; i++)
        blocks[i] = get(heap, 160);
    for (int i = 0; i < 20; i++)
        put(heap, blocks[i]);
    EXPECT(!get(heap, 4097) && totals_of(heap).blocks[BLOCK_QUARANTINED] == 20);
    addr_t reused = get(heap, 600);
    EXPECT(reused == blocks[0] && totals_of(heap).blocks[BLOCK_QUARANTINED] == 16);
    put(heap, reused);
    EXPECT(get(heap, 4096 - 24) == blocks[0]); /* with the untouched space joined on */
}

TEST(rule_6_the_one_hole_that_fits_is_found_among_many_that_do_not)
{
    struct manager *heap = without_quarantine(65536);
    addr_t holes[40];
    for (int i = 0; i < 40; i++) {
        holes[i] = get(heap, i ? 1010 : 1100);
        (void)get(heap, 8);
    }
    while (get(heap, 0)) {
    }
    for (int i = 0; i < 40; i++)
        put(heap, holes[i]);
    EXPECT(get(heap, 1100) == holes[0] && get(heap, 1010));
}

TEST(rule_7_a_failure_is_no_finding_and_tells_a_leak_from_fragmentation)
{
    struct manager *heap = without_quarantine(1024);
    addr_t blocks[7];
    for (int i = 0; i < 7; i++)
        blocks[i] = get(heap, 128);
    put(heap, blocks[1]), put(heap, blocks[3]);
    EXPECT(!get(heap, 200) && !finding_count);
    EXPECT(totals_of(heap).bytes[BLOCK_REUSABLE] == 288 && totals_of(heap).largest_hole == 144);
}

TEST(rule_8_realloc_moves_and_no_size_wraps)
{
    struct manager *heap = new_guarded(4096);
    bool full = false;
    addr_t old = get(heap, 100), moved = manager_realloc(heap, old, 99, HERE, &full);
    EXPECT(moved && moved != old && !is_usable(old, 1));
    memset(pointer_to(moved), 7, 99);
    EXPECT(!manager_realloc(heap, moved, 5000, HERE, &full) && full && is_usable(moved, 99));
    EXPECT(*(uint8_t *)pointer_to(moved + 98) == 7);
    addr_t empty = get(heap, 0);
    EXPECT(empty && empty != get(heap, 0) && empty % 8 == 0 && !is_usable(empty, 1));
    for (bytes_t size = ~0U; size > ~0U - 100; size--)
        EXPECT(!get(heap, size) && !heap->ops->alloc(heap, size, 4096, HERE));
    EXPECT(!heap->ops->alloc(heap, 8, 1U << 31, HERE) && heap->ops->check(heap, HERE));
}

TEST(rule_10_bounds_are_exact_with_16_bytes_between)
{
    struct manager *heap = without_quarantine(MEGABYTE);
    for (bytes_t size = 0; size < 2100; size++) {
        addr_t before = get(heap, size % 17), start = get(heap, size);
        EXPECT(is_usable(start, size) && is_usable(before, size % 17));
        for (bytes_t i = 0; i < 16; i++)
            EXPECT(!is_usable(start + size + i, 1) && !is_usable(start - 1 - i, 1));
        put(heap, start), put(heap, before);
    }
}

TEST(rule_10_wide_blocks_end_at_a_quarter_and_cost_none_of_the_limit)
{
    for (bytes_t size = 0; size < 3000; size += 1 + size) {
        machine_reset();
        struct manager *heap = new_guarded(MEGABYTE);
        guarded_widen(as_guarded(heap));
        unsigned count = 0;
        for (addr_t start, before = 0; (start = heap->ops->alloc(heap, size, 8, HERE));
             before = start) {
            bool was_wide = before - 16 - mem_region().start < MEGABYTE / 4;
            EXPECT(!count++ || start - before == round_up(size, 8) + (was_wide ? 128 : 16));
            EXPECT(!was_wide || !is_usable(before + size + 127, 1));
        }
        EXPECT(count >= (MEGABYTE - 8) / (round_up(size, 8) + 16) && heap->ops->check(heap, HERE));
    }
}

TEST(rule_11_a_freed_block_stays_guarded_until_it_is_reused)
{
    struct manager *heap = new_guarded(MEGABYTE);
    addr_t block = get(heap, 24);
    put(heap, block);
    EXPECT(!check_access_at(block + 8, 4, ACTION_READ, ELSEWHERE));
    struct finding found = take_finding();
    EXPECT(found.kind == FINDING_USE_AFTER_FREE && found.block.size == 24);
    EXPECT(same(found.block.allocated, HERE) && same(found.block.freed, THERE) &&
           same(found.site, ELSEWHERE));

    guarded_set_budget(as_guarded(heap), 0, HERE);
    EXPECT(!check_access_at(block + 8, 4, ACTION_READ, ELSEWHERE));
    EXPECT_FINDING(FINDING_USE_AFTER_FREE);
    put(heap, block);
    EXPECT_FINDING(FINDING_DOUBLE_FREE);
    EXPECT(get(heap, 24) == block && is_usable(block, 24));
}

TEST(rule_12_every_block_keeps_its_record)
{
    struct manager *heap = new_guarded(MEGABYTE);
    guarded_set_budget(as_guarded(heap), MEGABYTE, HERE);
    for (unsigned i = 0; i < 43000; i++)
        heap->ops->free(heap, heap->ops->alloc(heap, 1, MIN_ALIGN, site_in_code(2 * i + 1)),
                        site_in_code(4 * i + 1));
    for (unsigned i = 0; i < 43000; i++) {
        struct block block;
        EXPECT(guarded_describe(as_guarded(heap), mem_region().start + 16 + 24 * i, &block));
        EXPECT(same(block.allocated, site_in_code(2 * i + 1)) &&
               same(block.freed, site_in_code(4 * i + 1)));
    }
}

/* Each step of work masks interrupts once, so the count of those is the measure. */
TEST(rule_13_a_call_costs_no_more_among_many_blocks)
{
    struct manager *heap = without_quarantine(MEGABYTE);
    static addr_t blocks[20000];
    for (size_t i = 0; i < COUNT(blocks); i++)
        blocks[i] = get(heap, 8);
    for (size_t i = 0; i < COUNT(blocks); i += 2)
        put(heap, blocks[i]);
    for (int i = 0; i < 100; i++) {
        unsigned long before = lock_count;
        put(heap, get(heap, 200 + 8 * i));
        EXPECT(lock_count - before < 100);
    }
}

TEST(any_overwritten_guard_byte_is_found_at_free_and_by_the_checker)
{
    for (bytes_t size = 0; size <= 17; size++) {
        for (bytes_t offset = size; offset < round_up(size, 8) + 16; offset++) {
            machine_reset();
            struct manager *heap = new_guarded(MEGABYTE);
            addr_t a = get(heap, size), b = heap->ops->alloc(heap, 24, MIN_ALIGN, ELSEWHERE);
            *(uint8_t *)pointer_to(a + offset) ^= 0x10;
            EXPECT(!heap->ops->check(heap, HERE));
            struct finding found = take_finding();
            EXPECT(found.kind == FINDING_HEAP_CORRUPTION && found.block.start == a);
            addr_t victim = a + offset < b - 12 ? a : b;
            put(heap, victim);
            EXPECT_FINDING(FINDING_HEAP_CORRUPTION);
        }
    }
}

TEST(of_two_damaged_blocks_the_checker_names_the_lower)
{
    struct manager *heap = new_guarded(MEGABYTE);
    addr_t a = get(heap, 20), b = get(heap, 20);
    *(uint8_t *)pointer_to(a + 20) ^= 0x10;
    *(uint8_t *)pointer_to(b + 20) ^= 0x10;
    EXPECT(!heap->ops->check(heap, HERE));
    struct finding found = take_finding();
    EXPECT(found.culprit == a + 20 && found.block.start == a);
}

TEST(an_overwritten_canary_is_found_when_the_next_block_is_freed)
{
    for (bytes_t size = 1; size <= 16; size++) {
        machine_reset();
        struct manager *heap = new_guarded(MEGABYTE);
        addr_t a = get(heap, size), b = get(heap, 8);
        *(uint8_t *)pointer_to(a + size) = 0;
        put(heap, b);
        EXPECT_FINDING(FINDING_HEAP_CORRUPTION);
    }
}

TEST(any_overwritten_header_byte_in_quarantine_is_found_at_its_eviction)
{
    for (bytes_t offset = 1; offset <= 12; offset++) {
        for (int position = 0; position < 2; position++) {
            machine_reset();
            struct manager *heap = new_guarded(MEGABYTE);
            addr_t blocks[] = {get(heap, 40), get(heap, 40)};
            put(heap, blocks[0]), put(heap, blocks[1]);
            *(uint8_t *)pointer_to(blocks[position] - offset) ^= 0x04;
            guarded_set_budget(as_guarded(heap), 0, HERE);
            EXPECT_FINDING(FINDING_HEAP_CORRUPTION);
        }
    }
}

/* Whatever is scribbled on it, no call hangs, or writes outside the heap. */
TEST(a_damaged_heap_is_survived)
{
    for (unsigned trial = 0; trial < 300; trial++) {
        machine_reset();
        seed(trial);
        struct manager *heap = new_guarded(8192);
        addr_t live[16] = {0}, start = mem_region().start;
        for (int round = 0; round < 400; round++) {
            addr_t *slot = &live[below(COUNT(live))];
            if (*slot)
                put(heap, *slot);
            *slot = get(heap, below(8U << below(7)));
            EXPECT(!*slot || *slot - start < 8192);
            if (round > 200 && round % 20 == 0)
                memset(pointer_to(start + below(bump_of(heap) - start - 16)), (int)below(256), 16);
        }
        (void)totals_of(heap), (void)heap->ops->check(heap, HERE);
        for (addr_t at = start + 8192; at < start + 65536; at += 4)
            EXPECT(!WORD(at));
        finding_count = 0;
    }
}
