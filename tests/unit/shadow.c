/* The shadow's quick ways, against a byte at a time. */
#include "harness.h"

static addr_t open_stretch(void)
{
    addr_t base = mem_region().start;
    memset(shadow_of(base), SHADOW_OPEN, 400);
    return base;
}

TEST(one_bad_granule_is_seen_anywhere_in_any_range)
{
    for (bytes_t size = 1; size <= 2100; size += 1 + size / 40) {
        for (bytes_t offset = 0; offset < GRANULE; offset++) {
            addr_t start = open_stretch() + 64 + offset, end = start + size;
            EXPECT(access_is_plainly_fine(start, size) == (size <= PLAINLY_FINE_BYTES));
            for (addr_t bad = start - offset - GRANULE; bad < end + GRANULE; bad += GRANULE) {
                uint8_t usable = below(2) ? 0 : 1 + below(7);
                *shadow_of(bad) = usable ? usable : SHADOW_RED_ZONE;
                bool is_hit = bad + usable < end && bad + GRANULE > start;
                EXPECT(shadow_first_bad(start, end) == (is_hit ? MAX(bad + usable, start) : end));
                EXPECT(size > PLAINLY_FINE_BYTES || access_is_plainly_fine(start, size) == !is_hit);
                *shadow_of(bad) = SHADOW_OPEN;
            }
        }
    }
}

TEST(a_fill_covers_its_granules_and_no_others)
{
    for (unsigned count = 0; count < 300; count++) {
        uint8_t *shadow = shadow_of(open_stretch());
        shadow_fill(shadow + 5, SHADOW_FREED, count);
        for (unsigned i = 0; i < 400; i++)
            EXPECT(shadow[i] == (i - 5 < count ? SHADOW_FREED : SHADOW_OPEN));
    }
}

TEST(the_tail_of_a_granule_before_freed_bytes_is_an_overflow)
{
    addr_t start = open_stretch() + 64;
    shadow_open(start, 5);
    shadow_poison(start + GRANULE, GRANULE, SHADOW_FREED);
    struct finding tail = {.address = start + 5, .size = 1};
    struct finding freed = {.address = start + GRANULE, .size = 1};
    EXPECT(!access_is_legal(&tail) && tail.kind == FINDING_HEAP_OVERFLOW);
    EXPECT(!access_is_legal(&freed) && freed.kind == FINDING_USE_AFTER_FREE);
}
