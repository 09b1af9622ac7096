#include "monitor/labs/linker.h"

#include <string.h>

addr_t link_address(const struct link_image *image, struct place place)
{
    return image->starts[place.object][place.kind] + place.offset;
}

/* Each kind of section goes in object order, rounded up to its alignment. Slots follow the data. */
static const char *place_sections(const struct link_input *input, struct link_image *image)
{
    uint64_t ends[SECTION_KINDS];
    for (int kind = 0; kind < SECTION_KINDS; kind++) {
        uint64_t at = input->bases[kind];
        for (int object = 0; object < OBJECTS; object++) {
            uint64_t align = input->sections[object][kind].align;
            at = (at + align - 1) & -align;
            image->starts[object][kind] = (addr_t)at;
            at += input->sections[object][kind].size;
            image->section_bytes += input->sections[object][kind].size;
        }
        image->spans[kind] = (bytes_t)(at - input->bases[kind]);
        ends[kind] = at;
    }
    for (int i = 0; i < MOST_SYMBOLS; i++) {
        const struct symbol *symbol = &input->symbols[i];
        image->addresses[i] = link_address(image, symbol->place);
        if (*symbol->name && symbol->binding == IMPORTED) {
            ends[DATA] = (ends[DATA] + 3) & -4ULL;
            image->addresses[i] = (addr_t)ends[DATA];
            image->slots[i] = symbol->loaded_at;
            ends[DATA] += 4;
        }
    }
    if (ends[TEXT] > UINT32_MAX || ends[DATA] > UINT32_MAX)
        return "a section would lie beyond 32 bits";
    for (int object = 0; object < OBJECTS; object++) {
        addr_t text = image->starts[object][TEXT];
        if (text < ends[DATA] && image->starts[0][DATA] < text + input->sections[object][TEXT].size)
            return "text and data would overlap";
    }
    return NULL;
}

/* An object's own local comes before any global. */
static int resolve(const struct link_input *input, const char *name, unsigned object)
{
    int found = -1;
    for (int i = 0; i < MOST_SYMBOLS; i++) {
        const struct symbol *symbol = &input->symbols[i];
        if (strcmp(symbol->name, name) != 0)
            continue;
        if (symbol->binding != LOCAL)
            found = i;
        else if (symbol->place.object == object)
            return i;
    }
    return found;
}

static bool fits(const struct link_input *input, struct place place, bytes_t size)
{
    return place.offset + size <= input->sections[place.object][place.kind].size;
}

static struct link_error check_symbols(const struct link_input *input)
{
    for (const struct symbol *a = input->symbols; a < input->symbols + MOST_SYMBOLS; a++) {
        if (*a->name && a->binding != IMPORTED && !fits(input, a->place, 1))
            return (struct link_error){"`%s` would lie outside its section", a->name};
        for (const struct symbol *b = input->symbols; *a->name && b < a; b++) {
            bool one_scope = a->binding == LOCAL || b->binding == LOCAL
                                 ? a->place.object == b->place.object
                                 : true;
            if (one_scope && strcmp(a->name, b->name) == 0)
                return (struct link_error){"`%s` is a duplicate definition", a->name};
        }
    }
    return (struct link_error){0};
}

static bytes_t field_size(const struct relocation *relocation)
{
    return relocation->type == ABS32 ? 4 : 2;
}

static const char *work_out(const struct link_input *input, const struct link_image *image,
                            const struct relocation *relocation, int64_t *value)
{
    int symbol = resolve(input, relocation->symbol, relocation->place.object);
    if (symbol < 0)
        return "`%s` is undefined";
    if (!fits(input, relocation->place, field_size(relocation)))
        return "the field for `%s` would lie outside its section";
    bool is_relative = relocation->type == PCREL16;
    bool is_loaded = !is_relative && input->symbols[symbol].binding == IMPORTED;
    *value = (int64_t)(is_loaded ? image->slots : image->addresses)[symbol] + relocation->addend -
             (is_relative ? link_address(image, relocation->place) : 0);
    bool in_range = is_relative ? *value == (int16_t)*value : *value == (uint32_t)*value;
    return in_range ? NULL : "`%s` is out of range of its field";
}

struct link_error link_objects(const struct link_input *input, struct link_image *image)
{
    *image = (struct link_image){0};
    struct link_error error = {place_sections(input, image), ""};
    if (!error.problem)
        error = check_symbols(input);
    for (int i = 0; i < RELOCATIONS && !error.problem; i++)
        error =
            (struct link_error){work_out(input, image, &input->relocations[i], &image->values[i]),
                                input->relocations[i].symbol};
    for (int i = 0; i < RELOCATIONS && !error.problem; i++) {
        struct place place = input->relocations[i].place;
        for (bytes_t byte = 0; byte < field_size(&input->relocations[i]); byte++)
            image->bytes[place.object][place.kind][place.offset + byte] =
                (uint8_t)((uint64_t)image->values[i] >> 8 * byte);
    }
    return error;
}

addr_t link_step(const struct link_input *input, const struct link_image *image, struct place place,
                 addr_t *slot)
{
    const uint8_t *field = &image->bytes[place.object][place.kind][place.offset + CALL_FIELD];
    addr_t target =
        link_address(image, place) + CALL_SIZE + (addr_t)(int16_t)(field[0] | field[1] << 8);
    *slot = 0;
    for (int i = 0; i < MOST_SYMBOLS; i++) {
        const struct symbol *symbol = &input->symbols[i];
        if (*symbol->name && symbol->binding == IMPORTED && image->addresses[i] == target) {
            *slot = target;
            return image->slots[i];
        }
    }
    return target;
}
