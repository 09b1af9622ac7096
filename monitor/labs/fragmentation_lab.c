/* The fragmentation lab: the monitor's commands on a small heap, and then on the collector's old
 * generation, where the names are the roots. */
#include "heap/objects/gc.h"
#include "monitor/commands/commands.h"
#include "monitor/commands/dump.h"
#include "monitor/labs/lab.h"

struct state {
    struct bench *bench;
    struct gc gc;
    struct root *roots;
    struct segment segment;
    _Alignas(8) char memory[sizeof(struct span) + 1024];
};

static void start(void *opaque, struct bench *bench)
{
    struct state *state = opaque;
    state->bench = bench;
    struct guarded *heap = &state->segment.heap;
    guarded_init(heap, lab_space_for(bench, &heap->manager, RANGE_OF(state->memory)), true);
}

static void start_collector(struct state *state)
{
    *state->bench = (struct bench){.names.fixed = true, .commands = state->bench->commands};
    gc_init(&state->gc, &state->roots);
    state->gc.old.grows = false;
    store_add_segment(&state->gc.old, &state->segment,
                      lab_space_for(state->bench, &state->gc.old.manager, RANGE_OF(state->memory)));
}

static void compact(struct state *state, site_t site)
{
    struct names *names = &state->bench->names;
    struct root roots[COUNT(names->first)];
    for (unsigned i = 0; i < names->count; i++) {
        roots[i] = (struct root){state->roots, &names->first[i].value};
        state->roots = &roots[i];
    }
    gc_compact(&state->gc, site);
    state->roots = NULL;
}

static bool is_collected(const struct state *state)
{
    return as_store(state->bench->heap) ||
           lab_refuse("nothing knows every pointer to a block from malloc, so none can move or be "
                      "pinned; try `collector`");
}

static void obey(void *state, struct call *call)
{
    if (lab_hears(call, "collector")) {
        if (words_done(&call->words))
            start_collector(state);
    } else if (lab_hears(call, "compact")) {
        if (words_done(&call->words) && is_collected(state))
            compact(state, call->site);
    } else if (lab_hears(call, "pin")) {
        addr_t object = words_value(&call->words, "the object");
        if (words_done(&call->words) && is_collected(state) &&
            (gc_is_object(object) || lab_refuse("no object starts at 0x%08x", object)))
            gc_pin(&((struct state *)state)->gc, object);
    } else {
        command_obey(call);
    }
}

static void show(void *state)
{
    dump(((struct state *)state)->bench->heap);
}

static const struct workshop workshop = {
    sizeof(struct state), start, obey, show,
    .commands = "the monitor's own commands, on a heap of 1024 bytes\n"
                "collector     start again on the collector's heap, where names are roots\n"
                "compact       free what no name holds, and slide the rest together\n"
                "pin a         it never moves"};

const struct lab fragmentation_lab = {
    "fragmentation", "How can a request fail with plenty free?", &workshop,
    "# Seven blocks fill the heap.\n"
    "config quarantine 0\na = malloc 128\nb = malloc 128\nc = malloc 128\nd = malloc 128\n"
    "e = malloc 128\nf = malloc 128\ng = malloc 128\n\n"
    "# Merging, case 1: neither neighbour is free, so each hole stands alone.\n"
    "free b\nfree f\n\n"
    "# Together the holes would do, but a block has to be in one piece.\n"
    "malloc 200\n\n"
    "# Case 2: the block before is free.\n"
    "free c\n\n"
    "# Case 3: the block after is free.\n"
    "free e\n\n"
    "# Case 4: both are.\n"
    "free d\n\n"
    "# Now even 600 bytes fit. The hole is split, and the rest stays reusable.\n"
    "b = malloc 600\n\n"
    "# A collector knows every pointer: here, the names. Its heap gets holes too.\n"
    "collector\na = malloc 144\nb = malloc 144\nc = malloc 144\nd = malloc 144\n"
    "e = malloc 144\nf = malloc 144\nwrite a 42\nfree b\nfree d\nb = NULL\nd = NULL\n\n"
    "# Again no hole is large enough.\n"
    "g = malloc 300\n\n"
    "# Compaction slides the survivors together, and updates the names.\n"
    "compact\nread a\n\n"
    "# The same request succeeds.\n"
    "g = malloc 300\n\n"};
