/* The leak scan, against a plain search of a random graph. */
#include "heap/guarded/leaks.h"
#include "harness.h"

enum {
    NODES = 60,
    SLOT = 8,
    ROOTS = 4
};

static struct node {
    addr_t start;
    bytes_t size;
    int edges[ROOTS];
    bool is_freed, is_reachable, is_visited;
} nodes[NODES + 1]; /* the last is the roots */

static void reach(struct node *node)
{
    if (node->is_freed || node->is_reachable)
        return;
    node->is_reachable = true;
    for (bytes_t i = 0; i < node->size / SLOT; i++)
        if (node->edges[i] >= 0)
            reach(&nodes[node->edges[i]]);
}

/* An aligned pointer may lead anywhere into a block, or just past it; another only to its start. */
static void link_at_random(struct node *node)
{
    for (bytes_t i = 0; i < node->size / SLOT; i++) {
        if ((node->edges[i] = below(3) ? (int)below(NODES) : -1) < 0)
            continue;
        const struct node *target = &nodes[node->edges[i]];
        bytes_t skew = below(2) ? below(4) : 0;
        addr_t pointer = target->start + (skew ? 0 : below(target->size + 1));
        UNALIGNED_WORD(pointer_to(node->start + i * SLOT + skew)) = pointer;
    }
}

static void scan_roots(struct leak_scan *scan, const void *context)
{
    const struct node *roots = context;
    leaks_scan_range(scan, (struct range){roots->start, roots->start + roots->size});
}

static void note_visit(const struct block *block, void *context)
{
    (void)context;
    for (int i = 0; i < NODES && block->state == BLOCK_ALLOCATED; i++)
        nodes[i].is_visited |= nodes[i].start == block->start && nodes[i].size == block->size;
}

TEST(the_scan_finds_exactly_what_nothing_reaches_and_changes_nothing)
{
    static uint8_t before[1 << 20];
    for (unsigned trial = 0; trial < 100; trial++) {
        machine_reset();
        seed(trial);
        struct manager *heap = new_guarded(65536);
        for (int i = 0; i < NODES; i++) {
            bytes_t size = below(ROOTS * SLOT + 8);
            nodes[i] = (struct node){get(heap, size), size};
            memset(pointer_to(nodes[i].start), 0, size);
        }
        nodes[NODES] = (struct node){address_of(in_ram(ROOTS * SLOT)), ROOTS * SLOT};
        for (int i = 0; i <= NODES; i++) {
            link_at_random(&nodes[i]);
            if ((nodes[i].is_freed = i < NODES && below(6) == 0))
                put(heap, nodes[i].start);
        }
        reach(&nodes[NODES]);

        bool wants_reached = trial % 2;
        memcpy(before, pointer_to(layout_ram().start), sizeof before);
        leaks_visit(as_guarded(heap), scan_roots, &nodes[NODES], wants_reached, note_visit, NULL);
        for (int i = 0; i < NODES; i++)
            EXPECT(nodes[i].is_visited ==
                   (!nodes[i].is_freed && nodes[i].is_reachable == wants_reached));
        as_guarded(heap)->scan_number--; /* it counts the scans */
        EXPECT(memcmp(before, pointer_to(layout_ram().start), sizeof before) == 0);
    }
}
