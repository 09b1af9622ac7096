#include "monitor/commands/dump.h"

#include "heap/guarded/guarded.h"
#include "heap/textbook/textbook.h"
#include "kernel/console/console.h"

enum {
    COLUMNS = 64,
    MOST_ROWS = 16,
    SMALLEST_CELL = 4,
    LARGEST_CELL_WITH_STARTS = 8, /* every block then has a cell left for its state */
    GAUGE = 32,
    LISTED_PER_LINE = 3,
    MOST_LISTED = 9,
};

static const struct {
    char letter;
    const char *name, *colour;
} looks[BLOCK_STATES] = {
    [BLOCK_ALLOCATED] = {'#', "allocated", "\033[30;42m"},
    [BLOCK_QUARANTINED] = {'~', "quarantined", "\033[30;43m"},
    [BLOCK_REUSABLE] = {'.', "reusable", "\033[97;44m"},
    [BLOCK_DAMAGED] = {'!', "damaged", "\033[97;41m"},
};

/* BLOCK_STATES is no colour. */
static void paint(enum block_state state)
{
    if (console.colour)
        say("%s", state == BLOCK_STATES ? "\033[0m" : looks[state].colour);
}

/* Blocks are poured into cells. A cell shows the state that most of its bytes have. */
struct map {
    bytes_t cell_size, filled, bytes[BLOCK_STATES];
    bool has_start;
    unsigned column;
    enum block_state painted;
};

static void end_row(struct map *map)
{
    paint(map->painted = BLOCK_STATES);
    map->column = 0;
}

static void draw_cell(struct map *map)
{
    enum block_state most = map->bytes[BLOCK_DAMAGED] ? BLOCK_DAMAGED : BLOCK_ALLOCATED;
    for (enum block_state state = 0; state < BLOCK_DAMAGED && most != BLOCK_DAMAGED; state++)
        if (map->bytes[state] > map->bytes[most])
            most = state;
    if (map->painted != most)
        paint(most);
    say("%c", map->has_start ? '[' : looks[most].letter);
    *map = (struct map){map->cell_size, .column = map->column + 1, .painted = most};
}

static void pour(const struct block *block, void *context)
{
    struct map *map = context;
    for (addr_t at = block->extent.start; at < block->extent.end;) {
        if (map->column == COLUMNS) {
            end_row(map);
            say("\n");
        }
        if (!map->column && !map->filled)
            say("0x%08x ", at);
        bytes_t taken = MIN(block->extent.end - at, map->cell_size - map->filled);
        map->has_start |= at == block->extent.start && block->state != BLOCK_REUSABLE &&
                          map->cell_size <= LARGEST_CELL_WITH_STARTS;
        map->bytes[block->state] += taken;
        at += taken;
        if ((map->filled += taken) == map->cell_size)
            draw_cell(map);
    }
}

static void draw_gauge(const char *name, bytes_t part, bytes_t whole, enum block_state state)
{
    unsigned full = whole ? (unsigned)MIN(((uint64_t)part * GAUGE + whole - 1) / whole, GAUGE) : 0;
    struct printer *printer = PRINTER_TO(CHANNEL_OUT);
    say("%-10s (", name);
    paint(state);
    format_repeat(printer, '=', (int)full);
    paint(BLOCK_STATES);
    format_repeat(printer, ' ', (int)(GAUGE - full));
    say(") %u of %u bytes\n", part, whole);
}

static struct {
    unsigned list : 8, count : 24;
} listing;

static void end_list(void)
{
    if (listing.count > MOST_LISTED)
        say("\n              and %u more", listing.count - MOST_LISTED);
    if (listing.count)
        say("\n");
    listing.count = 0;
}

static void draw_list_node(unsigned list, const struct block *block)
{
    if (list != listing.list)
        end_list();
    listing.list = list;
    if (listing.count++ >= MOST_LISTED)
        return;
    if (listing.count == 1)
        say("free list %-2u", list);
    else if (listing.count % LISTED_PER_LINE == 1)
        say("\n%12s", "");
    say(" > 0x%08x (%u)", block->start, block->extent.end - block->extent.start);
}

void dump(struct manager *manager)
{
    struct totals totals;
    manager_totals(manager, &totals);
    bytes_t carved = 0;
    for (enum block_state state = 0; state < BLOCK_STATES; state++)
        carved += totals.bytes[state];
    struct map map = {SMALLEST_CELL, .painted = BLOCK_STATES};
    while (carved > map.cell_size * COLUMNS * MOST_ROWS)
        map.cell_size *= 2;

    say("%s heap, %u bytes a cell%s\n", manager->ops->name, map.cell_size,
        map.cell_size <= LARGEST_CELL_WITH_STARTS ? ", [ starts a block" : "");
    manager->ops->walk(manager, pour, &map);
    if (map.filled)
        draw_cell(&map);
    if (!carved)
        say("0x%08x ", totals.bounds.bump);
    end_row(&map);
    say("|\n");

    for (enum block_state state = 0; state < BLOCK_STATES; state++) {
        if (state == BLOCK_DAMAGED && !totals.blocks[state])
            continue;
        say("  ");
        paint(state);
        say("%c", looks[state].letter);
        paint(BLOCK_STATES);
        say(" %-12s %8u bytes in %u block%s\n", looks[state].name, totals.bytes[state],
            totals.blocks[state], plural(totals.blocks[state]));
    }
    say("  | bump pointer %8u bytes untouched above 0x%08x\n", totals.untouched,
        totals.bounds.bump);
    draw_gauge("carved", carved, totals.bounds.limit, BLOCK_ALLOCATED);
    if (as_guarded(manager))
        draw_gauge("quarantine", totals.bytes[BLOCK_QUARANTINED], totals.bounds.budget,
                   BLOCK_QUARANTINED);
    if (as_textbook(manager)) {
        textbook_walk_lists(as_textbook(manager), draw_list_node);
        end_list();
    }
}
