/* The arena lab: real scopes, over the lab's own buffers. */
#include "heap/guarded/guarded.h"
#include "heap/objects/promote.h"
#include "heap/objects/typed.h"
#include "heap/shadow/check_access.h"
#include "kernel/api/managers.h"
#include "kernel/api/scope.h"
#include "kernel/malloc/allocation.h"
#include "monitor/commands/commands.h"
#include "monitor/commands/dump.h"
#include "monitor/labs/lab.h"

enum {
    DEEPEST = 2,
    LONGEST_WALK = 8,
};

struct node {
    addr_t next;
    unsigned value;
};

static const struct type node_type;
static const struct field node_fields[] = {{offsetof(struct node, next), 4, &node_type}};
static const struct type node_type = {sizeof(struct node), 1, node_fields};

struct state {
    struct guarded heap;
    struct cordon_scope scopes[DEEPEST];
    unsigned depth;
    _Alignas(8) char memory[sizeof(struct span) + 256];
    char buffers[DEEPEST][256];
};

static void start(void *opaque, struct bench *bench)
{
    struct state *state = opaque;
    struct range space = lab_space_for(bench, &state->heap.manager, RANGE_OF(state->memory));
    guarded_init(&state->heap, space, true);
    shadow_open(address_of(state->buffers), sizeof state->buffers);
}

static void enter(struct state *state, struct call *call)
{
    if (state->depth == DEEPEST) {
        (void)lab_refuse("this lab has buffers for two scopes");
        return;
    }
    char *buffer = state->buffers[state->depth];
    arenas_enter_scope(&state->scopes[state->depth++],
                       arenas_create(buffer, sizeof state->buffers[0], call->site));
}

static void leave(struct state *state, struct call *call)
{
    if (state->depth)
        scope_leave(&state->scopes[--state->depth], call->site);
    else
        (void)lab_refuse("no scope is open");
}

static void stop(void *opaque)
{
    for (struct state *state = opaque; state->depth;)
        scope_leave(&state->scopes[--state->depth], NO_SITE);
}

/* Inside a scope this is a plain malloc(), and does not know where its memory comes from. */
static void make_node(struct state *state, struct call *call)
{
    unsigned value = words_value(&call->words, "the value");
    addr_t next = words_optional(&call->words, "the next node", 0);
    if (!command_may_give(call))
        return;
    struct node *node = state->depth
                            ? allocate(sizeof *node, MIN_ALIGN, call->site)
                            : allocate_from(call->bench->heap, sizeof *node, MIN_ALIGN, call->site);
    if (node)
        *node = (struct node){next, value};
    command_give(call, node);
}

static void walk(struct call *call)
{
    addr_t at = words_value(&call->words, "the first node");
    for (unsigned steps = 0; words_done(&call->words) && at && steps < LONGEST_WALK; steps++) {
        if (!check_access_at(at, sizeof(struct node), ACTION_READ, call->site))
            return;
        const struct node *node = pointer_to(at);
        say("0x%08x holds %u, in %s memory\n", at, node->value, manager_of(at)->ops->name);
        at = node->next;
    }
}

static void obey(void *state, struct call *call)
{
    if (lab_hears(call, "enter")) {
        enter(state, call);
    } else if (lab_hears(call, "leave")) {
        leave(state, call);
    } else if (lab_hears(call, "node")) {
        make_node(state, call);
    } else if (lab_hears(call, "walk")) {
        walk(call);
    } else if (lab_hears(call, "deep")) {
        addr_t object = words_value(&call->words, "the first node");
        if (command_may_give(call))
            command_give(call,
                         pointer_to(promote(object, &node_type, call->bench->heap, call->site)));
    } else {
        command_obey(call);
    }
}

static void show(void *opaque)
{
    struct state *state = opaque;
    dump(state->depth ? state->scopes[state->depth - 1].subject : &state->heap.manager);
}

static const struct workshop workshop = {sizeof(struct state),
                                         start,
                                         obey,
                                         show,
                                         stop,
                                         "enter, leave            an arena scope\n"
                                         "p = node VALUE [NEXT]   malloc a list node\n"
                                         "walk p                  follow the list\n"
                                         "q = promote p           copy one node to the heap\n"
                                         "q = deep p              copy all that it reaches"};

const struct lab arena_lab = {
    "arena", "What outlives a scope?", &workshop,
    "# Inside a scope, plain malloc bumps a pointer through the scope's arena.\n"
    "enter\ntail = node 2\nhead = node 1 tail\nwalk head\n\n"
    "# Scopes nest. Leaving the inner one releases its arena, and only that.\n"
    "enter\ninner = node 3\nleave\nwalk inner\nwalk head\n\n"
    "# A shallow promotion copies one node. A deep one copies all that it reaches.\n"
    "one = promote head\nall = deep head\nwalk one\nwalk all\n\n"
    "# Leaving releases the whole arena at once. The shallow copy still points into it.\n"
    "leave\nwalk one\n\n"
    "# The deep copy needs nothing that is gone.\n"
    "walk all\n\n"};
