#include "heap/shadow/globals.h"

#include <string.h>

#include "hal/mem.h"

enum {
    REGION_SHARE = 4 /* without a table, which may take so much, checks are right but slow */
};

struct gap_tables gap_tables;

static addr_t gap_of(const struct global *global)
{
    return global->start + global->size;
}

static addr_t end_of(const struct global *global)
{
    return global->start + global->size_with_gap;
}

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
            span = (struct range){global->start, end_of(global)}, next = own;
        else if (own == next)
            span = (struct range){MIN(span.start, global->start), MAX(span.end, end_of(global))};
    }
    *memory = next;
    return span;
}

static bool add_table(struct range span)
{
    bytes_t count = (span.end - span.start) / GAP_UNIT;
    if (count > (mem_region().end - mem_region().start) / REGION_SHARE)
        return false;
    struct gap_table *table = pointer_to(mem_map(sizeof *table + count));
    if (!table)
        return false;
    *table = (struct gap_table){span.start, span.end - span.start};
    memset(table->gaps, 0, count);
    EACH_GLOBAL (global)
        for (addr_t at = gap_of(global); at < end_of(global) && range_holds(span, at);
             at = round_up(at + 1, GAP_UNIT))
            table->gaps[(at - span.start) / GAP_UNIT] = GAP_UNIT - at % GAP_UNIT;
    const struct gap_table **last = &gap_tables.first; /* flash is lowest, and the most used */
    while (*last)
        last = (const struct gap_table **)&(*last)->next;
    *last = table;
    return true;
}

void globals_guard(void)
{
    EACH_GLOBAL (global) {
        addr_t last = round_down(gap_of(global), GRANULE);
        if (is_shadowed(last)) {
            shadow_poison(last, end_of(global) - last, SHADOW_GLOBAL_GAP);
            shadow_open(last, gap_of(global) - last);
        }
    }
    gap_tables = (struct gap_tables){0};
    unsigned memory = 0;
    for (struct range span; (span = next_span(&memory)).end;)
        if (!add_table(span))
            return;
    gap_tables.seal = ~address_of(gap_tables.first);
}

addr_t globals_first_bad(addr_t address, bytes_t size)
{
    addr_t bad = 0;
    EACH_GLOBAL (global) {
        addr_t first = MAX(address, gap_of(global));
        if (first < end_of(global) && first - address < size && memory_of(global) &&
            (!bad || first < bad))
            bad = first;
    }
    return bad;
}

bool is_null(addr_t address)
{
    if (address >= linker_value(cordon_null_end))
        return false;
    EACH_GLOBAL (global)
        if (global->start <= address)
            return false;
    return true;
}
