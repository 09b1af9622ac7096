/* Random object graphs, against a plain model of what is reachable. */
#include "harness.h"
#include "heap/arena/arena.h"
#include "heap/objects/gc.h"
#include "heap/objects/promote.h"
#include "heap/objects/refcount.h"

enum {
    FIELDS = 3,
    ROOTS = 6,
    MOST = 4000,
};

struct node {
    addr_t fields[FIELDS];
    unsigned id;
};

static const struct type node_type;
static const struct field node_fields[] = {{0, 4, &node_type}, {4, 8, &node_type}};
static const struct type node_type = {sizeof(struct node), 2, node_fields};

/* Id 0 is null. The roots are the fields of the model's own object 0. */
static struct {
    unsigned edges[MOST][ROOTS], count;
    addr_t found_at[MOST], *slots;
    unsigned reached[MOST], reached_count;
    struct root roots[ROOTS], *first_root;
} graph;

static struct node *node_at(addr_t address)
{
    return pointer_to(address);
}

static void begin(unsigned trial)
{
    machine_reset();
    arena_forget_retired();
    seed(trial);
    (void)new_guarded(1 << 20);
    memset(&graph, 0, sizeof graph);
    graph.slots = in_ram(ROOTS * sizeof(addr_t));
    for (int i = 0; i < ROOTS; i++) {
        graph.roots[i] = (struct root){graph.first_root, &graph.slots[i]};
        graph.first_root = &graph.roots[i];
    }
}

static void follow(addr_t pointer, unsigned id)
{
    EXPECT(!pointer == !id);
    if (id && !graph.found_at[id]) {
        EXPECT(is_usable(pointer, sizeof(struct node)) && node_at(pointer)->id == id);
        graph.found_at[graph.reached[graph.reached_count++] = id] = pointer;
    }
    EXPECT(graph.found_at[id] == pointer); /* sharing is kept */
}

/* Walks the real graph and the model side by side. */
static void compare(const addr_t *slots, int roots)
{
    while (graph.reached_count)
        graph.found_at[graph.reached[--graph.reached_count]] = 0;
    for (int i = 0; i < roots; i++)
        follow(slots[i], graph.edges[0][i]);
    for (unsigned done = 0; done < graph.reached_count; done++)
        for (int i = 0; i < FIELDS; i++)
            follow(node_at(graph.found_at[graph.reached[done]])->fields[i],
                   graph.edges[graph.reached[done]][i]);
}

static unsigned any_reached(void)
{
    return graph.reached_count && below(8) ? graph.reached[below(graph.reached_count)] : 0;
}

/* Picks a root or a field, and makes the model point it at `id`. */
static addr_t *any_slot(unsigned id, addr_t *holder)
{
    unsigned from = any_reached(), index = below(from ? FIELDS : ROOTS);
    graph.edges[from][index] = id;
    *holder = graph.found_at[from];
    return from ? &node_at(*holder)->fields[index] : &graph.slots[index];
}

static void count_block(const struct block *block, void *count)
{
    *(unsigned *)count += block->state == BLOCK_ALLOCATED;
}

TEST(refcount_keeps_exactly_what_is_reachable_or_on_a_cycle)
{
    for (unsigned trial = 1; trial <= 8; trial++) {
        begin(trial);
        struct refcount *heap = in_ram(sizeof *heap);
        struct manager *manager = &heap->store.manager;
        refcount_init(heap, &graph.first_root);
        for (unsigned round = 0; round < 3000; round++) {
            unsigned id = below(2) ? ++graph.count : any_reached();
            addr_t holder, value = graph.found_at[id];
            if (id && !value)
                node_at(value = refcount_new(heap, &node_type, HERE))->id = id;
            EXPECT(refcount_assign(heap, any_slot(id, &holder), value));
            EXPECT(round % 50 || !refcount_recount(heap, true));
            while (refcount_process(heap, THERE)) {
            }
            compare(graph.slots, ROOTS);
            if (round % 200)
                continue;
            unsigned leaked = 0;
            refcount_visit_leaked(heap, count_block, &leaked);
            EXPECT(totals_of(manager).blocks[BLOCK_ALLOCATED] == graph.reached_count + leaked);
            EXPECT(manager->ops->collect(manager, THERE) && !refcount_recount(heap, true));
            EXPECT(totals_of(manager).blocks[BLOCK_ALLOCATED] == graph.reached_count);
        }
    }
}

TEST(gc_loses_no_live_object_and_leaves_no_pointer_stale)
{
    for (unsigned trial = 1; trial <= 8; trial++) {
        begin(trial);
        struct gc *gc = in_ram(sizeof *gc);
        struct manager *manager = &gc->old.manager;
        gc_init(gc, &graph.first_root);
        addr_t spaces = mem_map(512 * trial);
        EXPECT(gc_use_spaces(gc, (struct range){spaces, spaces + 512 * trial}));
        for (unsigned round = 0; round < 3000; round++) {
            unsigned id = below(2) ? ++graph.count : any_reached();
            addr_t holder, value = graph.found_at[id];
            if (id && !value) {
                node_at(value = gc_new(gc, &node_type, HERE))->id = id;
                compare(graph.slots, ROOTS);
            }
            addr_t *slot = any_slot(id, &holder);
            gc_write(gc, holder, slot, value);
            if (value && below(30) == 0)
                gc_pin(gc, value);
            bool is_old = value && !gc_is_young(value);
            struct range to = gc->spare;
            if (below(20) == 0)
                (void)gc_collect_young(gc, below(4) ? &to : NULL, THERE);
            compare(graph.slots, ROOTS);
            EXPECT(!is_old || !graph.found_at[id] || graph.found_at[id] == value);
            if (round % 200)
                continue;
            EXPECT(manager->ops->check(manager, HERE) && manager->ops->collect(manager, THERE));
            EXPECT(totals_of(manager).blocks[BLOCK_ALLOCATED] == graph.reached_count);
        }
    }
}

/* Nodes of many sizes, whose first field is listed twice, as a union's would be. */
static const struct type *any_type(void)
{
    static const struct field fields[] = {{0, 4, &node_type}, {0, 12, &node_type}};
    static const struct type types[] = {
        {16, 2, fields}, {21, 2, fields}, {72, 2, fields}, {700, 2, fields}};
    return &types[below(20) ? below(3) : 3];
}

static void run_short(void)
{
    EXPECT(!mem_map(mem_region().end - mem_region().start));
}

static void expect_compaction(struct gc *gc, const bool *is_pinned, bool is_short)
{
    static addr_t before[MOST];
    struct manager *manager = &gc->old.manager;
    memcpy(before, graph.found_at, sizeof before);
    if (is_short)
        run_short();
    gc_compact(gc, THERE);
    compare(graph.slots, ROOTS);
    EXPECT(manager->ops->check(manager, HERE));
    EXPECT(totals_of(manager).blocks[BLOCK_ALLOCATED] == graph.reached_count);
    for (unsigned i = 0; i < graph.reached_count; i++) {
        unsigned id = graph.reached[i];
        addr_t was = before[id], is = graph.found_at[id];
        bool stays = is_pinned[id], slides = is_short && !range_holds(gc->nursery, was);
        EXPECT(is_usable(is, type_of(is)->size) && !is_usable(is + type_of(is)->size, 1));
        EXPECT(stays ? is == was : slides ? is >= was : *shadow_of(was) == SHADOW_FREED);
        EXPECT(manager_of(is) == manager);
    }
}

TEST(compaction_updates_every_pointer_and_moves_no_pinned_object)
{
    for (unsigned trial = 1; trial <= 12; trial++) {
        bool is_pinned[MOST] = {0};
        begin(trial);
        struct root twice = {graph.first_root, &graph.slots[0]};
        graph.first_root = &twice;
        struct gc *gc = in_ram(sizeof *gc);
        gc_init(gc, &graph.first_root);
        addr_t spaces = mem_map(512);
        EXPECT(gc_use_spaces(gc, (struct range){spaces, spaces + 512}));
        for (unsigned round = 0; round < 3000; round++) {
            unsigned id = below(4) ? ++graph.count : any_reached();
            addr_t holder, value = graph.found_at[id];
            if (id && !value) {
                node_at(value = gc_new(gc, any_type(), HERE))->id = id;
                compare(graph.slots, ROOTS);
            }
            addr_t *slot = any_slot(id, &holder);
            gc_write(gc, holder, slot, value);
            compare(graph.slots, ROOTS);
            if (below(12) == 0 && (id = any_reached())) {
                gc_pin(gc, graph.found_at[id]);
                is_pinned[id] = true;
            }
            if (below(25) == 0)
                expect_compaction(gc, is_pinned, trial % 3 && below(3));
        }
    }
}

/* Fills the region with a list of old objects, and keeps one in so many. Returns how many are left.
 */
static unsigned fill_and_thin_out(struct gc *gc, unsigned one_in, bytes_t *kept)
{
    unsigned count = 0;
    const struct type *type;
    for (addr_t object;
         type = any_type(), (object = store_alloc(&gc->old, type, type->size, 8, HERE));) {
        if (below(one_in))
            continue;
        *node_at(object) = (struct node){{graph.slots[0]}, ++count};
        graph.slots[0] = object;
        *kept += round_up(type->size, 8) + 24;
    }
    gc_collect_all(gc, THERE);
    return count;
}

TEST(compaction_gives_back_all_that_the_survivors_do_not_need)
{
    for (unsigned trial = 2; trial <= 5; trial++) {
        begin(trial);
        struct gc *gc = in_ram(sizeof *gc);
        gc_init(gc, &graph.first_root);
        bytes_t room = mem_untouched(), kept = 0;
        unsigned count = fill_and_thin_out(gc, trial, &kept);
        bytes_t wanted = room - kept - room / 100;
        EXPECT(!mem_map_bottom(mem.bottom_end + room / 10));
        gc_compact(gc, THERE);
        EXPECT(mem_map_bottom(mem.bottom_end + wanted));
        for (addr_t object = graph.slots[0]; object; object = node_at(object)->fields[0])
            EXPECT(is_usable(object, 16) && node_at(object)->id == count--);
        EXPECT(!count && gc->old.manager.ops->check(&gc->old.manager, HERE));
    }
}

static addr_t build_graph(struct manager *heap, unsigned count)
{
    static addr_t nodes[MOST];
    for (unsigned id = 1; id <= count; id++)
        node_at(nodes[id] = get(heap, sizeof(struct node)))->id = id;
    for (unsigned id = 1; id <= count; id++)
        for (int i = 0; i < FIELDS; i++)
            node_at(nodes[id])->fields[i] =
                nodes[graph.edges[id][i] = below(3) ? below(count + 1) : 0];
    return nodes[graph.edges[0][0] = 1];
}

TEST(deep_promotion_keeps_sharing_and_cycles_in_every_manager)
{
    for (unsigned trial = 0; trial < 60; trial++) {
        begin(trial);
        struct manager *to = trial % 4 ? in_ram(256) : default_manager;
        if (trial % 4 == 1)
            to = &arena_create(0)->manager;
        if (trial % 4 == 2)
            refcount_init((struct refcount *)to, &graph.first_root);
        if (trial % 4 == 3)
            gc_init((struct gc *)to, &graph.first_root);
        struct arena *from = arena_create(0);
        addr_t original = build_graph(&from->manager, 1 + below(600));
        addr_t copy = promote(original, &node_type, to, HERE);
        compare(&original, 1);
        arena_release(from, THERE);
        compare(&copy, 1);
        EXPECT(manager_of(copy) == to && to->ops->check(to, HERE));
        EXPECT(totals_of(to).blocks[BLOCK_ALLOCATED] == graph.reached_count);
        EXPECT(trial % 4 != 2 || !refcount_recount((struct refcount *)to, true));
    }
}

TEST(a_promotion_that_runs_out_of_memory_leaves_nothing)
{
    begin(1);
    struct arena *small = arena_create(50 * sizeof(struct node));
    addr_t original = build_graph(default_manager, 600);
    EXPECT(!promote(original, &node_type, &small->manager, HERE));
    EXPECT(small->used == 0 && totals_of(&small->manager).blocks[BLOCK_ALLOCATED] == 0);
    compare(&original, 1);

    original = build_graph(&arena_create(0)->manager, 600);
    while (totals_of(default_manager).untouched > 2000)
        (void)get(default_manager, 1000);
    struct totals before = totals_of(default_manager);
    addr_t top = mem_top().start;
    EXPECT(!promote(original, &node_type, default_manager, HERE) && mem_top().start == top);
    EXPECT(totals_of(default_manager).payload == before.payload);
}

TEST(promotion_leaves_other_managers_alone_and_keeps_inner_pointers)
{
    begin(1);
    struct manager *from = &arena_create(0)->manager, *to = &arena_create(0)->manager;
    addr_t foreign = get(default_manager, 16), text = get(from, 40), node = get(from, 16);
    *node_at(node) = (struct node){{foreign, text + 5, 0x1234}, 1};
    *(char *)pointer_to(text + 5) = 'x';
    const struct node *copy = node_at(promote(node, &node_type, to, HERE));
    EXPECT(copy->fields[0] == foreign && copy->fields[2] == 0x1234);
    EXPECT(manager_of(copy->fields[1]) == to && *(char *)pointer_to(copy->fields[1]) == 'x');
    EXPECT(node_at(promote(node, NULL, to, HERE))->fields[1] == text + 5);
}

TEST(a_copy_promoted_into_gc_keeps_its_young_target_alive)
{
    begin(1);
    struct gc *gc = in_ram(sizeof *gc);
    gc_init(gc, &graph.first_root);
    addr_t spaces = mem_map(512);
    EXPECT(gc_use_spaces(gc, (struct range){spaces, spaces + 512}));
    addr_t young = gc_new(gc, &node_type, HERE), original = get(default_manager, 16);
    node_at(young)->id = 2;
    *node_at(original) = (struct node){{young}, 1};
    graph.slots[0] = promote(original, &node_type, &gc->old.manager, HERE);
    struct range to = gc->spare;
    EXPECT(gc_is_young(young) && gc_collect_young(gc, &to, THERE));
    addr_t moved = node_at(graph.slots[0])->fields[0];
    EXPECT(moved != young && is_usable(moved, 16) && node_at(moved)->id == 2);
}

static uint8_t snapshot[4 << 20];

static void take_snapshot(void)
{
    memcpy(snapshot, pointer_to(layout_ram().start), sizeof snapshot);
}

static bool nothing_has_changed(void)
{
    return memcmp(snapshot, pointer_to(layout_ram().start), sizeof snapshot) == 0;
}

TEST(a_count_that_would_overflow_changes_no_byte)
{
    begin(1);
    struct refcount *heap = in_ram(sizeof *heap);
    refcount_init(heap, &graph.first_root);
    heap->max_count = 1;
    EXPECT(refcount_assign(heap, &graph.slots[0], refcount_new(heap, &node_type, HERE)));
    EXPECT(refcount_assign(heap, &graph.slots[1], refcount_new(heap, &node_type, HERE)));
    take_snapshot();
    EXPECT(!refcount_assign(heap, &graph.slots[1], graph.slots[0]) && nothing_has_changed());
}

TEST(a_collection_that_would_not_fit_changes_no_byte)
{
    begin(1);
    struct gc *gc = in_ram(sizeof *gc);
    gc_init(gc, &graph.first_root);
    addr_t spaces = mem_map(512);
    EXPECT(gc_use_spaces(gc, (struct range){spaces, spaces + 512}));
    for (int i = 0; i < 3; i++)
        graph.slots[i] = gc_new(gc, &node_type, HERE);
    gc->old.grows = false;
    take_snapshot();
    struct range to = {gc->spare.start, gc->spare.start + 71};
    EXPECT(!gc_collect_young(gc, &to, THERE) && !gc_collect_young(gc, NULL, THERE));
    EXPECT(nothing_has_changed());
    to.end++;
    EXPECT(gc_collect_young(gc, &to, THERE));
}
