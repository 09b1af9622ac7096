/* The reference-count lab: the real manager, one step at a time. Objects are named by a letter. */
#include <ctype.h>
#include <string.h>

#include "kernel/api/counted.h"
#include "monitor/labs/lab.h"

static const char root_names[] = "rst";
static const char *const field_names[] = {"a", "b", "next"};

struct node {
    addr_t fields[COUNT(field_names)];
    char name;
};

static const struct field node_fields[] = {{0, sizeof(addr_t) * COUNT(field_names), NULL}};
static const struct type node_type = {sizeof(struct node), 1, node_fields};

struct state {
    struct refcount heap;
    struct segment segment;
    addr_t slots[3];
    struct root roots[3], *first_root;
    _Alignas(8) char memory[sizeof(struct span) + 512];
};

static struct node *node_at(addr_t object)
{
    return pointer_to(object);
}

static void tell_release(addr_t object)
{
    say("%c is released: %u\n", node_at(object)->name, refcount_of(object));
}

static void start(void *opaque, struct bench *bench)
{
    struct state *state = opaque;
    for (size_t i = 0; i < COUNT(state->roots); i++) {
        state->roots[i] = (struct root){state->first_root, &state->slots[i]};
        state->first_root = &state->roots[i];
    }
    refcount_init(&state->heap, &state->first_root);
    state->heap.store.grows = false;
    state->heap.on_release = tell_release;
    struct range space = lab_space_for(bench, &state->heap.store.manager, RANGE_OF(state->memory));
    store_add_segment(&state->heap.store, &state->segment, space);
}

static addr_t find(struct state *state, char letter)
{
    return lab_find_object(&state->heap.store.manager, letter);
}

static bool read_object(struct state *state, struct call *call, addr_t *object)
{
    char word[WORD_SIZE];
    if (!words_next(&call->words, word))
        return words_fail(&call->words, "an object or `null` is missing", "");
    const char *root = word[1] ? NULL : strchr(root_names, *word);
    *object = root ? state->slots[root - root_names] : word[1] ? 0 : find(state, *word);
    return *object || root || strcmp(word, "null") == 0 ||
           words_fail(&call->words, "there is no object `%s`", word);
}

static addr_t *slot_named(struct state *state, const char *name)
{
    if (!name[1] && strchr(root_names, *name))
        return &state->slots[strchr(root_names, *name) - root_names];
    addr_t object = name[1] == '.' ? find(state, *name) : 0;
    for (size_t i = 0; object && i < COUNT(field_names); i++)
        if (strcmp(name + 2, field_names[i]) == 0)
            return &node_at(object)->fields[i];
    return NULL;
}

static void assign(struct state *state, struct call *call)
{
    addr_t *slot = slot_named(state, call->target), value = 0;
    if (!slot)
        (void)words_fail(&call->words, "`%s` is neither a root nor a field", call->target);
    if (!slot || !read_object(state, call, &value) || !words_done(&call->words) ||
        refcount_assign(&state->heap, slot, value))
        return;
    (void)lab_refuse(refcount_is_queued(value) ? "%c is waiting to be freed"
                                               : "the count of %c is at its maximum",
                     node_at(value)->name);
}

static void make(struct state *state, struct call *call)
{
    for (char word[WORD_SIZE]; words_next(&call->words, word);) {
        addr_t object = 0;
        if (word[1] || !isalpha((uint8_t)*word) || strchr(root_names, *word) || find(state, *word))
            (void)words_fail(&call->words, "`%s` is not an unused letter", word);
        else if (!(object = refcount_new(&state->heap, &node_type, call->site)))
            (void)lab_refuse("the lab's heap is full");
        else
            node_at(object)->name = (char)toupper((uint8_t)*word);
    }
}

static bool process(struct state *state, struct call *call)
{
    char name = state->heap.queue ? node_at(state->heap.queue)->name : 0;
    if (refcount_process(&state->heap, call->site))
        say("%c is freed\n", name);
    return name;
}

static void obey(void *opaque, struct call *call)
{
    struct state *state = opaque;
    struct manager *manager = &state->heap.store.manager;
    if (*call->target) {
        assign(state, call);
    } else if (lab_hears(call, "new")) {
        make(state, call);
    } else if (lab_hears(call, "process")) {
        for (bool all = lab_hears(call, "all");
             words_done(&call->words) && process(state, call) && all;) {
        }
    } else if (lab_hears(call, "max")) {
        unsigned most = words_value(&call->words, "the count");
        if (words_done(&call->words))
            state->heap.max_count = MIN(most, INT32_MAX);
    } else if (lab_hears(call, "validate")) {
        if (counted_validate(&state->heap, call->site))
            say("every count is right, and nothing is leaked\n");
    } else if (lab_hears(call, "sweep")) {
        (void)manager->ops->collect(manager, call->site);
    } else {
        lab_unknown_command(call);
    }
}

static void show_object(const struct block *block, void *count)
{
    if (block->state != BLOCK_ALLOCATED)
        return;
    const struct node *node = node_at(block->start);
    say("  %c count %u%s", node->name, refcount_of(block->start),
        refcount_is_queued(block->start) ? " queued" : "");
    for (size_t i = 0; i < COUNT(field_names); i++)
        if (node->fields[i])
            say("  %s>%c", field_names[i], node_at(node->fields[i])->name);
    say("\n");
    ++*(unsigned *)count;
}

static void show(void *opaque)
{
    struct state *state = opaque;
    say("  roots");
    for (size_t i = 0; i < COUNT(state->slots); i++)
        say("  %c>%c", root_names[i], state->slots[i] ? node_at(state->slots[i])->name : '-');
    say("\n");
    unsigned count = 0;
    store_walk(&state->heap.store.manager, show_object, &count);
    if (!count)
        say("  the heap is empty\n");
}

static const struct workshop workshop = {
    sizeof(struct state), start, obey, show,
    .commands = "new X...        objects, each with the fields a, b and next\n"
                "r = X           set a root: r, s or t\n"
                "X.next = Y      set a field; `null` clears either\n"
                "process [all]   free the first queued object\n"
                "max N           the largest count allowed\n"
                "validate        recount every slot\n"
                "sweep           mark and sweep"};

const struct lab refcount_lab = {
    "refcount", "What can counts free, and what can they not?", &workshop,
    "# Counts are per slot: two fields that point to C count twice.\n"
    "new P C\nr = P\nP.a = C\nP.b = C\nt = C\n\n"
    "# At zero an object only joins a queue. Its fields still count.\n"
    "r = null\n\n"
    "# Freeing it releases them, one by one. This is the cascade, without recursion.\n"
    "process\n\n"
    "# Assigning a slot to itself must not free the object on the way.\n"
    "t = t\n\n"
    "# The last slot lets go.\n"
    "t = null\nprocess\n\n"
    "# Now a cycle.\n"
    "restart\nnew X Y\nr = X\nX.next = Y\nY.next = X\n\n"
    "# Without the root, each still holds the other. No count reaches zero.\n"
    "r = null\nvalidate\n\n"
    "# Mark and sweep asks what the roots reach, and so it can free a cycle.\n"
    "sweep\n\n"
    "# Counts manage alone if the program breaks the cycle first.\n"
    "restart\nnew X Y\nr = X\nX.next = Y\nY.next = X\nY.next = null\nr = null\nprocess all\n\n"
    "# A self-loop is a cycle too, and a cycle keeps its tail.\n"
    "restart\nnew L X Z W\nL.next = L\nX.next = Z\nZ.next = X\nZ.a = W\nprocess all\n\n"
    "# A count that would overflow is refused.\n"
    "restart\nmax 1\nnew C\nr = C\ns = C\n\n"};
