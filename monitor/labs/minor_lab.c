/* The young-collection lab: the real collector. An address is the offset of an object's header in
 * the lab's buffer. */
#include <ctype.h>
#include <string.h>

#include "heap/objects/gc.h"
#include "monitor/labs/lab.h"

enum {
    FIRST_SPACE = 104,
    SECOND_SPACE = 200,
    THIRD_SPACE = 304,
    USUAL_SIZE = 48,
    LARGEST_SIZE = 96,
    OLD_SPACE = 784, /* the first old object follows 16 bytes of the store's own */
};

/* The name comes last, where lab_find_object() looks. */
static const struct field young_fields[] = {{0, 4, NULL}}, old_fields[] = {{0, 8, NULL}};
static const struct type young_type = {8, 1, young_fields}, old_type = {12, 1, old_fields};

struct state {
    struct gc gc;
    struct segment segment;
    addr_t slot;
    struct root root, *first_root;
    bytes_t to_size;
    _Alignas(8) char buffer[960];
};

static struct range space_at(const struct state *state, unsigned offset, bytes_t size)
{
    addr_t start = address_of(state->buffer) + offset;
    return (struct range){start, start + size};
}

static unsigned offset_of(const struct state *state, addr_t object)
{
    return object - TYPED_HEADER - address_of(state->buffer);
}

static addr_t named(addr_t object, char name)
{
    if (object)
        WORD(object + type_of(object)->size - 4) = (unsigned)toupper((uint8_t)name);
    return object;
}

static addr_t make_old(struct state *state, char name, site_t site)
{
    return named(store_alloc(&state->gc.old, &old_type, old_type.size, MIN_ALIGN, site), name);
}

static void start(void *opaque, struct bench *bench)
{
    struct state *state = opaque;
    struct gc *gc = &state->gc;
    state->root.slot = &state->slot;
    state->first_root = &state->root;
    state->to_size = USUAL_SIZE;
    gc_init(gc, &state->first_root);
    gc->old.grows = false;
    (void)span_create(RANGE_OF(state->buffer), bench->heap = &gc->old.manager);
    store_add_segment(&gc->old, &state->segment,
                      space_at(state, OLD_SPACE, sizeof state->buffer - OLD_SPACE));
    gc->nursery = space_at(state, FIRST_SPACE, OLD_SPACE - FIRST_SPACE);
    gc->young = space_at(state, FIRST_SPACE, USUAL_SIZE);
    gc->bump = gc->young.start;

    state->slot = make_old(state, 'O', NO_SITE);
    addr_t a = named(gc_new_young(gc, &young_type, NO_SITE), 'A');
    gc_write(gc, a, &WORD(a), named(gc_new_young(gc, &young_type, NO_SITE), 'B'));
    (void)named(gc_new_young(gc, &young_type, NO_SITE), 'U');
}

static const char *field_name(addr_t object, const addr_t *slot)
{
    if (type_of(object) == &young_type)
        return "next";
    return address_of(slot) == object ? "p" : "q";
}

static addr_t read_object(struct state *state, struct call *call, bool may_be_null)
{
    char word[WORD_SIZE];
    (void)words_next(&call->words, word);
    addr_t object = *word && !word[1] ? lab_find_object(&state->gc.old.manager, *word) : 0;
    if (!object && !(may_be_null && strcmp(word, "null") == 0))
        (void)words_fail(&call->words, "there is no object `%s`", word);
    return object;
}

static void assign(struct state *state, struct call *call, const char *target, bool with_barrier)
{
    addr_t object =
        *target && target[1] == '.' ? lab_find_object(&state->gc.old.manager, *target) : 0;
    addr_t *found = strcmp(target, "r") == 0 ? &state->slot : NULL;
    if (object)
        EACH_SLOT (slot, object)
            if (strcmp(target + 2, field_name(object, slot)) == 0)
                found = slot;
    if (!found) {
        (void)words_fail(&call->words, "`%s` is neither the root nor a field", target);
        return;
    }
    addr_t value = read_object(state, call, true);
    if (!words_done(&call->words))
        return;
    if (with_barrier)
        gc_write(&state->gc, object, found, value);
    else
        *found = value;
}

static void collect(struct state *state, struct call *call)
{
    struct gc *gc = &state->gc;
    bool in_second = gc->young.start == space_at(state, SECOND_SPACE, 0).start;
    struct range to = space_at(state, in_second ? THIRD_SPACE : SECOND_SPACE, state->to_size);
    if (gc_collect_young(gc, &to, call->site))
        say("%u bytes were copied\n", gc->bump - to.start);
    else
        (void)lab_refuse("the survivors do not fit in a to-space of %u bytes", state->to_size);
}

static void obey(void *opaque, struct call *call)
{
    struct state *state = opaque;
    struct manager *manager = &state->gc.old.manager;
    char word[WORD_SIZE];
    if (*call->target) {
        assign(state, call, call->target, true);
    } else if (lab_hears(call, "poke")) {
        (void)words_next(&call->words, word);
        assign(state, call, word, false);
    } else if (lab_hears(call, "old")) {
        if (!words_next(&call->words, word) || word[1] || !isalpha((uint8_t)*word) ||
            *word == 'r' || lab_find_object(manager, *word))
            (void)words_fail(&call->words, "`%s` is not an unused letter", word);
        if (words_done(&call->words) && !make_old(state, *word, call->site))
            (void)lab_refuse("the old space is full");
    } else if (lab_hears(call, "pin")) {
        addr_t object = read_object(state, call, false);
        if (words_done(&call->words))
            gc_pin(&state->gc, object);
    } else if (lab_hears(call, "to-space")) {
        bytes_t size = words_value(&call->words, "the size");
        if (words_done(&call->words) &&
            ((size <= LARGEST_SIZE && size % 8 == 0) ||
             lab_refuse("a to-space holds a multiple of 8 bytes, up to %d", LARGEST_SIZE)))
            state->to_size = size;
    } else if (lab_hears(call, "collect")) {
        if (words_done(&call->words))
            collect(state, call);
    } else if (lab_hears(call, "validate")) {
        if (manager->ops->check(manager, call->site))
            say("every pointer leads to a live object\n");
    } else {
        lab_unknown_command(call);
    }
}

struct view {
    const struct state *state;
    enum {
        OLD,
        YOUNG,
        REMEMBERED
    } part;
    unsigned shown;
};

static void show_object(const struct block *block, void *context)
{
    struct view *view = context;
    addr_t object = block->start;
    if (block->state != BLOCK_ALLOCATED || gc_is_young(object) != (view->part == YOUNG))
        return;
    if (view->part != REMEMBERED) {
        say("  %c@%u", lab_name_of(block), offset_of(view->state, object));
        view->shown++;
    }
    EACH_SLOT (slot, object) {
        if (view->part != REMEMBERED && *slot) {
            say(" %s=%u", field_name(object, slot), offset_of(view->state, *slot));
        } else if (view->part == REMEMBERED && gc_is_remembered(object, slot)) {
            say("  (%u,%u)", offset_of(view->state, object), address_of(slot) - object);
            view->shown++;
        }
    }
}

static void show(void *opaque)
{
    static const char *const titles[] = {"old", "young", "remembered"};
    struct state *state = opaque;
    say(state->slot ? "  root        r=%u\n" : "  root        r=null\n",
        offset_of(state, state->slot));
    for (struct view view = {state, OLD, 0}; view.part <= REMEMBERED; view.part++, view.shown = 0) {
        say("  %-10s", titles[view.part]);
        state->gc.old.manager.ops->walk(&state->gc.old.manager, show_object, &view);
        say(view.shown ? "\n" : "  empty\n");
    }
}

static const struct workshop workshop = {
    sizeof(struct state), start, obey, show,
    .commands = "O.p = A       write through the barrier; also r, O.q and A.next, and `null`\n"
                "poke O.p A    write without it\n"
                "old D         a new old object\n"
                "pin A         promote in place\n"
                "to-space N    its size in bytes\n"
                "collect       a young collection\n"
                "validate      look for dangling pointers"};

const struct lab minor_lab = {
    "minor", "Why does a young collection need a write barrier?", &workshop,
    "# O is old, and held by the root. A, B and U are young. The barrier notes O.p.\n"
    "O.p = A\n\n"
    "# The collection starts from roots and remembered slots, and never searches O.\n"
    "collect\n\n"
    "# With nothing pointing to them, the survivors die in the next one.\n"
    "O.p = null\ncollect\n\n"
    "# The same write without the barrier: nothing tells the collection about A.\n"
    "restart\npoke O.p A\ncollect\nvalidate\n\n"
    "# A collection that would not fit is refused before anything moves.\n"
    "restart\nO.p = A\nto-space 16\ncollect\n\n"
    "# Two slots share one copy.\n"
    "restart\nO.p = A\nO.q = A\ncollect\n\n"
    "# Nothing reaches D, but a young collection cannot know. So U survives.\n"
    "restart\nO.p = A\nold D\nD.p = U\ncollect\n\n"
    "# Promoted in place, A is old: now its own field has to be remembered.\n"
    "restart\nO.p = A\npin A\ncollect\n\n"};
