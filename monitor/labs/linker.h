/* A model of a linker, for the `link` lab: two objects, each with text and data.
 * It is a teaching format and not ELF. Addresses are 32 bits, little-endian. */
#pragma once

#include "hal/machine.h"

enum {
    OBJECTS = 2,
    TEXT = 0,
    DATA = 1,
    SECTION_KINDS = 2,
    LARGEST_SECTION = 32,
    MOST_SYMBOLS = 8,
    RELOCATIONS = 3,
    SYMBOL_SIZE = 12,

    CALL_SIZE = 4, /* every instruction is as long */
    CALL_FIELD = 2,
};

struct place {
    uint8_t object, kind, offset;
};

struct symbol {
    char name[SYMBOL_SIZE]; /* empty if the entry is unused */
    enum {
        LOCAL,
        GLOBAL,
        IMPORTED
    } binding;
    struct place place;
    addr_t loaded_at; /* of an imported one */
};

struct relocation {
    struct place place;
    enum {
        ABS32,  /* S + A */
        PCREL16 /* S + A - P */
    } type;
    char symbol[SYMBOL_SIZE];
    int addend;
};

struct link_input {
    addr_t bases[SECTION_KINDS];
    struct {
        bytes_t size, align;
    } sections[OBJECTS][SECTION_KINDS];
    struct symbol symbols[MOST_SYMBOLS];
    struct relocation relocations[RELOCATIONS];
};

struct link_image {
    addr_t starts[OBJECTS][SECTION_KINDS];
    bytes_t spans[SECTION_KINDS], section_bytes;
    /* An imported symbol's address is that of its slot, after the data. The loader fills that. */
    addr_t addresses[MOST_SYMBOLS], slots[MOST_SYMBOLS];
    int64_t values[RELOCATIONS];
    uint8_t bytes[OBJECTS][SECTION_KINDS][LARGEST_SECTION];
};

struct link_error {
    const char *problem; /* NULL, or a text with one %s for the symbol */
    const char *symbol;
};

/* Places, resolves, checks every field's range, and only then patches. */
struct link_error link_objects(const struct link_input *input, struct link_image *image);

addr_t link_address(const struct link_image *image, struct place place);

/* Where the CALL at `place` goes, by its bytes. `*slot` is the slot that it goes through, or 0. */
addr_t link_step(const struct link_input *input, const struct link_image *image, struct place place,
                 addr_t *slot);
