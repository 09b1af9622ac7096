/* The gaps of the globals that lie outside RAM. */
#include <string.h>

#include "hal/mem.h"
#include "heap/shadow/globals.h"

enum {
    REGION_SHARE = 4 /* without a table, which may take so much, checks are right but slow */
};

struct gap_table gap_tables;

/* Memories lie 16 MiB apart, or else on either side of RAM. RAM's own number is 0. */
static unsigned memory_of(const struct global *global)
{
    addr_t start = global->start;
    return is_shadowed(start) ? 0 : 1 + (start >> 24) + (start >= layout_ram().start);
}

/* The span of the globals in the first memory after `*memory`, which becomes that one. */
static struct range next_span(unsigned *memory)
{
    unsigned next = ~0U;
    struct range span = {0};
    EACH_GLOBAL (global) {
        unsigned own = memory_of(global);
        if (own > *memory && own < next)
            span = (struct range){global->start, global_end(global)}, next = own;
        else if (own == next)
            span =
                (struct range){MIN(span.start, global->start), MAX(span.end, global_end(global))};
    }
    *memory = next;
    return span;
}

/* Fills in `table`, and returns an empty one that follows it; or NULL if there is no room. */
static struct gap_table *fill_table(struct gap_table *table, struct range span)
{
    bytes_t count = (span.end - span.start) / GAP_UNIT;
    bool fits = count <= (mem_region().end - mem_region().start) / REGION_SHARE;
    struct gap_table *next = pointer_to(fits ? mem_map(sizeof *next + count) : 0);
    if (!next)
        return NULL;
    uint8_t *gaps = (uint8_t *)memset(next, 0, sizeof *next + count) + sizeof *next;
    EACH_GLOBAL (global)
        for (addr_t at = global_gap(global); at < global_end(global) && range_holds(span, at);
             at = round_up(at + 1, GAP_UNIT))
            gaps[(at - span.start) / GAP_UNIT] = GAP_UNIT - at % GAP_UNIT;
    *table = (struct gap_table){span.start, span.end - span.start, gaps, .next = next};
    return next;
}

void gap_tables_make(void)
{
    struct gap_table *table = memset(&gap_tables, 0, sizeof gap_tables);
    unsigned memory = 0;
    for (struct range span; table && (span = next_span(&memory)).end;)
        table = fill_table(table, span);
    gap_tables.seal = table ? GAP_SEAL : 0;
}

bool globals_plainly_allow(addr_t address, bytes_t size)
{
    if (gap_tables.seal != GAP_SEAL)
        return false;
    for (const struct gap_table *table = &gap_tables; table && table->size; table = table->next) {
        bytes_t offset = address - table->start;
        if (offset < table->size) {
            const uint8_t *gap = &table->gaps[offset / GAP_UNIT];
            for (size += offset % GAP_UNIT; size > GAP_UNIT && !*gap; size -= GAP_UNIT)
                gap++; /* a table ends with a gap */
            return size + *gap <= GAP_UNIT;
        }
    }
    return address >= NULL_ZONE && !is_shadowed(address);
}

void globals_attract_hooks(void)
{
    uint8_t *top = (uint8_t *)shadow_nearest(layout_ram().start + INT32_MAX);
    if (top == cordon_shadow || top >= cordon_shadow_end)
        return;
    EACH_GLOBAL (global) {
        if (global->start >= layout_ram().end) {
            uint8_t *first = MIN(shadow_of(layout_ram().end), top);
            memset(first, SHADOW_ABOVE, (size_t)(top - first) + 1);
            return;
        }
    }
}

addr_t globals_first_bad(addr_t address, bytes_t size)
{
    addr_t bad = 0;
    EACH_GLOBAL (global) {
        addr_t first = MAX(address, global_gap(global));
        if (first < global_end(global) && first - address < size && memory_of(global) &&
            (!bad || first < bad))
            bad = first;
    }
    return bad;
}
