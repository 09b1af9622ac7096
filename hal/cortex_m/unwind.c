#include "hal/cortex_m/unwind.h"

#include "hal/memory_map.h"

enum {
    CANNOT_UNWIND = 1,
    FINISH = 0xB0,
};

/* The tables hold offsets of 31 bits, each from its own place. */
static addr_t target_of(const unsigned *word)
{
    return address_of(word) + (addr_t)((int)(*word << 1) >> 1);
}

const unsigned *unwind_entry(addr_t pc)
{
    const unsigned *index = pointer_to(layout_unwind().start), *found = NULL;
    for (unsigned low = 0, high = (layout_unwind().end - layout_unwind().start) / 8; low < high;) {
        unsigned middle = (low + high) / 2;
        if (target_of(&index[2 * middle]) <= pc) {
            found = &index[2 * middle + 1];
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return found && *found != CANNOT_UNWIND && is_code(pc) ? found : NULL;
}

/* The instructions are bytes, most significant first, in a run of words. */
struct program {
    const unsigned *words;
    unsigned at, end;
};

static struct program program_of(const unsigned *entry)
{
    const unsigned *words = *entry >> 31 ? entry : pointer_to(target_of(entry));
    if (!(*words >> 31)) /* after the address of a personality routine */
        return (struct program){words + 1, 1, 4 + 4 * (words[1] >> 24)};
    if (*words >> 24 == 0x80)
        return (struct program){words, 1, 4};
    return (struct program){words, 2, 4 + 4 * (*words >> 16 & 0xFF)};
}

static unsigned next_byte(struct program *program)
{
    unsigned at = program->at++;
    return at < program->end ? program->words[at / 4] >> (24 - at % 4 * 8) & 0xFF : FINISH;
}

static bool pop(addr_t *r, unsigned mask)
{
    addr_t sp = r[REG_SP];
    for (unsigned i = 0; mask >> i; i++) {
        if (!(mask >> i & 1))
            continue;
        if (sp % 4 || !could_be_stack(sp))
            return false;
        r[i] = WORD(sp);
        sp += 4;
    }
    if (!(mask >> REG_SP & 1))
        r[REG_SP] = sp;
    return true;
}

static unsigned read_leb128(struct program *program)
{
    unsigned value = 0, byte = 0x80;
    for (unsigned shift = 0; byte & 0x80 && shift < 32; shift += 7)
        value |= ((byte = next_byte(program)) & 0x7F) << shift;
    return value;
}

bool unwind_step(const unsigned *entry, struct registers *registers)
{
    addr_t *r = registers->r;
    struct program program = program_of(entry);
    r[REG_PC] = 0;
    for (unsigned op; (op = next_byte(&program)) != FINISH;) {
        unsigned mask = 0;
        if (op < 0x40)
            r[REG_SP] += op * 4 + 4;
        else if (op < 0x80)
            r[REG_SP] -= (op & 0x3F) * 4 + 4;
        else if (op < 0x90)
            mask = ((op & 0xF) << 8 | next_byte(&program)) << 4;
        else if (op < 0xA0)
            r[REG_SP] = r[op & 0xF];
        else if (op < 0xB0)
            mask = ((2U << (op & 7)) - 1) << 4 | (op & 8) << (REG_LR - 3);
        else if (op == 0xB1)
            mask = next_byte(&program);
        else if (op == 0xB2)
            r[REG_SP] += 0x204 + read_leb128(&program) * 4;
        else if (op == 0xC8 || op == 0xC9) /* floating-point registers */
            r[REG_SP] += (next_byte(&program) & 0xF) * 8 + 8;
        else if (op >> 3 == 0xD0 >> 3)
            r[REG_SP] += (op & 7) * 8 + 8;
        else
            return false;
        if (!pop(r, mask))
            return false;
    }
    if (!r[REG_PC])
        r[REG_PC] = r[REG_LR];
    r[REG_LR] = 0; /* only the innermost frame can have its return address there */
    return true;
}
