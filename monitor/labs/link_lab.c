/* The link lab. A change is made to a copy of the inputs, which is kept only if it links. */
#include <string.h>

#include "monitor/labs/lab.h"
#include "monitor/labs/linker.h"

static const char *const kinds[] = {"text", "data"};

static const struct link_input first_input = {
    {0x1000, 0x2000},
    {{{12, 4}, {8, 8}}, {{8, 8}, {8, 8}}},
    {{"main", GLOBAL, {0, TEXT, 0}, 0},
     {"scratch", LOCAL, {0, DATA, 4}, 0},
     {"inc", GLOBAL, {1, TEXT, 0}, 0},
     {"counter", GLOBAL, {1, DATA, 0}, 0},
     {"scratch", LOCAL, {1, DATA, 4}, 0}},
    {{{0, TEXT, 2}, PCREL16, "inc", -2},
     {{0, DATA, 0}, ABS32, "counter", 4},
     {{1, TEXT, 2}, PCREL16, "main", -2}},
};

struct state {
    struct link_input input, changed;
    struct link_image image, tried;
};

static void start(void *opaque, struct bench *bench)
{
    (void)bench;
    struct state *state = opaque;
    state->input = first_input;
    (void)link_objects(&state->input, &state->image);
}

static struct place read_section(struct words *words)
{
    char word[WORD_SIZE];
    (void)words_next(words, word);
    for (int kind = 0; kind < SECTION_KINDS; kind++)
        if ((*word == 'a' || *word == 'b') && word[1] == '.' && strcmp(word + 2, kinds[kind]) == 0)
            return (struct place){(uint8_t)(*word - 'a'), (uint8_t)kind, 0};
    (void)words_fail(words, "`%s` is not a section, such as B.text", word);
    return (struct place){0};
}

static void read_name(struct words *words, char name[SYMBOL_SIZE])
{
    char word[WORD_SIZE];
    if (!words_next(words, word) || strlen(word) >= SYMBOL_SIZE)
        (void)words_fail(words, "a symbol has a name of 1 to 11 letters", "");
    else
        (void)stpcpy(name, word);
}

static struct relocation *read_field(struct words *words, struct link_input *input)
{
    unsigned number = words_value(words, "the field's number");
    if (number - 1 < RELOCATIONS)
        return &input->relocations[number - 1];
    (void)words_fail(words, "the fields are numbered 1 to 3", "");
    return input->relocations;
}

/* With `replacing`, the entry of the global of that name if there is one. */
static struct symbol *add_symbol(struct words *words, struct link_input *input, bool replacing)
{
    struct symbol added = {.binding = GLOBAL}, *entry = input->symbols;
    read_name(words, added.name);
    while (*entry->name &&
           !(replacing && entry->binding != LOCAL && !strcmp(entry->name, added.name)))
        if (++entry == input->symbols + MOST_SYMBOLS - 1)
            break;
    if (*entry->name && strcmp(entry->name, added.name) != 0)
        (void)words_fail(words, "the symbol table is full", "");
    *entry = added;
    return entry;
}

static void change(struct link_input *input, struct call *call)
{
    struct words *words = &call->words;
    if (lab_hears(call, "addend")) {
        struct relocation *relocation = read_field(words, input);
        relocation->addend = (int)words_signed(words, "the addend");
    } else if (lab_hears(call, "refer")) {
        read_name(words, read_field(words, input)->symbol);
    } else if (lab_hears(call, "align")) {
        struct place place = read_section(words);
        bytes_t align = words_value(words, "the alignment");
        if (!align || align & (align - 1))
            (void)words_fail(words, "an alignment is a power of two", "");
        input->sections[place.object][place.kind].align = align;
    } else if (lab_hears(call, "size")) {
        struct place place = read_section(words);
        bytes_t size = words_value(words, "the size");
        if (size > LARGEST_SECTION)
            (void)words_fail(words, "a section holds at most 32 bytes", "");
        input->sections[place.object][place.kind].size = size;
    } else if (lab_hears(call, "bases")) {
        input->bases[TEXT] = words_value(words, "the base of text");
        input->bases[DATA] = words_value(words, "the base of data");
    } else if (lab_hears(call, "global")) {
        struct symbol *symbol = add_symbol(words, input, false);
        symbol->place = read_section(words);
    } else if (lab_hears(call, "import")) {
        struct symbol *symbol = add_symbol(words, input, true);
        symbol->binding = IMPORTED;
        symbol->loaded_at = words_value(words, "the address");
    } else {
        lab_unknown_command(call);
    }
}

/* The call that starts each object's text. */
static void step(const struct state *state)
{
    const struct link_image *image = &state->image;
    for (int object = 0; object < OBJECTS; object++) {
        struct place call = {(uint8_t)object, TEXT, 0};
        addr_t slot, target = link_step(&state->input, image, call, &slot);
        say("the call at 0x%x goes ", link_address(image, call));
        if (slot)
            say("through the slot at 0x%x ", slot);
        say("to 0x%x", target);
        const char *remark = slot ? "" : ", which is not code";
        for (int in = 0; in < OBJECTS; in++)
            if (target - image->starts[in][TEXT] < state->input.sections[in][TEXT].size)
                remark =
                    (target - image->starts[in][TEXT]) % CALL_SIZE ? ", inside an instruction" : "";
        say("%s\n", remark);
    }
}

static void obey(void *opaque, struct call *call)
{
    struct state *state = opaque;
    if (lab_hears(call, "step")) {
        step(state);
        return;
    }
    state->changed = state->input;
    change(&state->changed, call);
    if (!words_done(&call->words))
        return;
    struct link_error error = link_objects(&state->changed, &state->tried);
    if (error.problem) {
        (void)lab_refuse(error.problem, error.symbol);
    } else {
        state->input = state->changed;
        state->image = state->tried;
    }
}

static void show(void *opaque)
{
    const struct link_input *input = &((struct state *)opaque)->input;
    const struct link_image *image = &((struct state *)opaque)->image;
    for (int kind = 0; kind < SECTION_KINDS; kind++)
        say("  A.%s 0x%x  B.%s 0x%x  span %u\n", kinds[kind], image->starts[0][kind], kinds[kind],
            image->starts[1][kind], image->spans[kind]);
    say("  %u section bytes\n ", image->section_bytes);
    for (int i = 0; i < MOST_SYMBOLS && *input->symbols[i].name; i++) {
        if (input->symbols[i].binding == IMPORTED)
            say(" %s [0x%x]=0x%x", input->symbols[i].name, image->addresses[i], image->slots[i]);
        else
            say(" %s 0x%x", input->symbols[i].name, image->addresses[i]);
    }
    say("\n");
    for (int i = 0; i < RELOCATIONS; i++) {
        const struct relocation *field = &input->relocations[i];
        struct place place = field->place;
        say("  %d: %c.%s+%u %s %s%s%d = ", i + 1, 'A' + place.object, kinds[place.kind],
            place.offset, field->type == ABS32 ? "ABS32" : "PCREL16", field->symbol,
            field->addend < 0 ? "" : "+", field->addend);
        say(field->type == ABS32 ? "0x%x, bytes" : "%d, bytes", (int)image->values[i]);
        for (int byte = 0; byte < (field->type == ABS32 ? 4 : 2); byte++)
            say(" %02x", image->bytes[place.object][place.kind][place.offset + byte]);
        say("\n");
    }
}

static const struct workshop workshop = {
    sizeof(struct state), start, obey, show,
    .commands = "addend N VALUE       of field N\n"
                "refer N SYMBOL       the symbol of field N\n"
                "align B.text N       a section's alignment\n"
                "size A.text N        its size\n"
                "bases TEXT DATA      where the two regions start\n"
                "global NAME B.text   define a symbol at a section's start\n"
                "import NAME ADDR     leave it to the loader\n"
                "step                 follow the calls"};

const struct lab link_lab = {
    "link", "How do two objects become one program?", &workshop,
    "# Sections are placed in order and aligned. Each symbol then has an address S, and\n"
    "# each field at P is patched: ABS32 with S+A, PCREL16 with S+A-P.\n\n"
    "# A call goes to its own address, plus 4, plus its field.\n"
    "step\n\n"
    "# The addend makes up for where the field lies in the call. Without it:\n"
    "addend 1 0\nstep\n\n"
    "# Move both regions, and only the absolute field changes.\n"
    "restart\nbases 0x4000 0x5000\n\n"
    "# Change the distance between the objects, and the relative ones do.\n"
    "restart\nsize A.text 20\nalign B.text 16\n\n"
    "# What cannot be linked is refused whole, never truncated.\n"
    "restart\nalign B.text 0x10000\nglobal main B.text\nrefer 1 missing\nbases 0x1000 0x1010\n\n"
    "# An imported function is called through a slot, which the loader fills before entry.\n"
    "import inc 0x7010\nstep\n\n"};
