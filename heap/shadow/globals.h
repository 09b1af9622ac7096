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
    for (const struct global *(global) = pointer_to(layout_descriptions().start);                  \
         address_of(global) < layout_descriptions().end; (global)++)

enum {
    GAP_UNIT = 32
};

static inline addr_t global_gap(const struct global *global)
{
    return global->start + global->size;
}

static inline addr_t global_end(const struct global *global)
{
    return global->start + global->size_with_gap;
}

/* Only gap_tables.c writes these. The first is that of the lowest memory, which is usually flash.
 */
extern struct gap_table {
    addr_t start;
    bytes_t size;
    const uint8_t *gaps;
    /* GAP_SEAL if the tables cover every global outside RAM. Firmware's hooks run before its RAM
     * has been cleared. */
    unsigned seal;
    struct gap_table *next;
} gap_tables;

#define GAP_SEAL 0x5A5A5A5AU

/* Guards them all, once the shadow is open. The tables take pages from `mem`. */
void globals_guard(void);

/* The second half of that, in gap_tables.c. */
void gap_tables_make(void);

/* For firmware that has globals above RAM: poisons the shadow bytes that their hooks will read. */
void globals_attract_hooks(void);

const struct global *global_holding(addr_t address);

/* A quick yes for a range that starts outside RAM and meets no gap. No means "ask". */
bool globals_plainly_allow(addr_t address, bytes_t size);

/* A quicker one, for a few bytes of a constant. */
HOT bool constants_plainly_allow(addr_t address, bytes_t size)
{
    bytes_t offset = address - gap_tables.start;
    return likely(offset < gap_tables.size && gap_tables.seal == GAP_SEAL &&
                  offset % GAP_UNIT + gap_tables.gaps[offset / GAP_UNIT] <= GAP_UNIT - size);
}

/* The first byte of a range that lies in the gap of a global outside RAM, or 0. */
addr_t globals_first_bad(addr_t address, bytes_t size);

/* Whether `address` is in the null range, and below every constant. */
bool is_null(addr_t address);
