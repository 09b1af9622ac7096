/* Guards around globals and constants. The compiler pads each to a multiple of 32 bytes with a gap,
 * and describes it. In RAM, the shadow marks the gap. Flash and other banks have no shadow, so
 * there a table says how many bytes at the end of each 32 are a gap. */
#pragma once

#include "heap/shadow/shadow.h"

struct global {
    addr_t start;
    bytes_t size, size_with_gap;
    addr_t name; /* that of a string literal starts with '*' */
    addr_t unused[4];
};

#define EACH_GLOBAL(global)                                                                        \
    for (const struct global *global = pointer_to(layout_descriptions().start);                    \
         address_of(global) < layout_descriptions().end; (global)++)

enum {
    GAP_UNIT = 32
};

struct gap_table {
    addr_t start;
    bytes_t size;
    const struct gap_table *next;
    uint8_t gaps[];
};

/* Only globals.c writes this. Firmware's hooks run before its RAM is cleared, hence the seal. */
extern struct gap_tables {
    const struct gap_table *first;
    addr_t seal; /* the complement of `first` if they cover every global outside RAM */
} gap_tables;

/* Guards them all, once the shadow is open. The tables take pages from `mem`. */
void globals_guard(void);

/* A quick yes for a range that starts outside RAM and meets no gap. No means "ask". */
HOT bool globals_plainly_allow(addr_t address, bytes_t size)
{
    const struct gap_table *table = gap_tables.first;
    if (unlikely(address_of(table) != ~gap_tables.seal))
        return false;
    for (; table; table = table->next) {
        bytes_t offset = address - table->start;
        if (offset < table->size) {
            const uint8_t *gap = &table->gaps[offset / GAP_UNIT];
            for (size += offset % GAP_UNIT; unlikely(size > GAP_UNIT) && !*gap; size -= GAP_UNIT)
                gap++; /* a table ends with a gap */
            return size + *gap <= GAP_UNIT;
        }
    }
    return address >= NULL_ZONE && !is_shadowed(address);
}

/* The first byte of a range that lies in the gap of a global outside RAM, or 0. */
addr_t globals_first_bad(addr_t address, bytes_t size);

/* Whether `address` is in the null range, and below every constant. */
bool is_null(addr_t address);
