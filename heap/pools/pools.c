#include "heap/pools/pools.h"

#include <string.h>

#include "hal/emulator.h"
#include "hal/mem.h"
#include "heap/finding.h"
#include "heap/guarded/leaks.h"
#include "heap/shadow/fake_frames.h"
#include "heap/shadow/variables.h"
#include "heap/watcher.h"

enum state {
    TAKEN,
    GIVEN,
    REACHED, /* this and the next are taken too, as the latest leak scan has left them */
    FOLLOWED,
};

struct record {
    addr_t start;
    bytes_t size : 30;
    unsigned state : 2;
    site_t allocated, freed;
};

static struct {
    struct record *records;
    unsigned count, capacity;
    unsigned first_reached; /* no record before this is waiting to be followed */
    bool has_links;         /* some pool keeps its free list in its objects' first words */
} table;

static addr_t end_of(const struct record *record)
{
    return record->start + record->size;
}

/* The first record that ends after `address`, or the table's end. */
static struct record *first_after(addr_t address)
{
    unsigned low = 0;
    for (unsigned high = table.count; low < high;) {
        unsigned middle = (low + high) / 2;
        if (end_of(&table.records[middle]) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return table.records + low;
}

static struct record *record_holding(addr_t address)
{
    struct record *record = first_after(address);
    return record < table.records + table.count && record->start <= address ? record : NULL;
}

/* Puts `count` records, which are still to be filled in, in the place of those that meet `range`.
 */
static struct record *splice(struct range range, unsigned count)
{
    struct record *first = first_after(range.start), *last = first,
                  *end = table.records + table.count;
    while (last < end && last->start < range.end)
        last++;
    if (last != first + count)
        memmove(first + count, last, (size_t)(end - last) * sizeof *end);
    table.count += count - (unsigned)(last - first);
    return first;
}

static bool grow(void)
{
    unsigned capacity = table.capacity + MAX(table.capacity / 2, MEM_PAGE / sizeof *table.records);
    struct record *records = pointer_to(mem_map(capacity * sizeof *records));
    if (!records)
        return false;
    if (table.records) {
        memcpy(records, table.records, table.count * sizeof *records);
        mem_unmap(address_of(table.records), table.capacity * sizeof *records);
    }
    table.records = records;
    table.capacity = capacity;
    return true;
}

/* ---- What findings and the leak scan ask */

static bool holds(addr_t address)
{
    const uint8_t *shadow = shadow_nearest(address);
    return record_holding(address) ||
           (is_shadowed(address) && (*shadow == SHADOW_POOL ||
                                     (!shadow_is_poison(*shadow) && address % GRANULE >= *shadow &&
                                      *shadow && shadow[1] == SHADOW_POOL)));
}

static void visit_record(const struct record *record, block_visitor *visit, void *context)
{
    struct block block = {record->state == GIVEN ? BLOCK_QUARANTINED : BLOCK_ALLOCATED,
                          {record->start, round_up(end_of(record), GRANULE)},
                          record->start,
                          record->size,
                          record->allocated,
                          record->freed};
    visit(&block, context);
}

static void walk(struct manager *self, block_visitor *visit, void *context)
{
    (void)self;
    for (unsigned i = 0; i < table.count; i++)
        visit_record(&table.records[i], visit, context);
}

static void begin(struct leak_scan *scan)
{
    for (unsigned i = 0; leaks_breathe(scan) && i < table.count; i++)
        if (table.records[i].state != GIVEN)
            table.records[i].state = TAKEN;
}

static void reach(struct leak_scan *scan, addr_t pointer)
{
    (void)scan;
    struct record *record = record_holding(pointer);
    if (record && record->state == TAKEN) {
        record->state = REACHED;
        table.first_reached = MIN(table.first_reached, (unsigned)(record - table.records));
    }
}

static bool follow(struct leak_scan *scan)
{
    bool had_any = false;
    while (leaks_breathe(scan) && table.first_reached < table.count) {
        struct record *record = &table.records[table.first_reached++];
        if (record->state != REACHED)
            continue;
        record->state = FOLLOWED;
        had_any = true;
        for (addr_t at = round_up(record->start, 4), end = end_of(record);
             at + 4 <= end && leaks_breathe(scan); at += 4)
            leaks_reach(scan, WORD(at));
    }
    return had_any;
}

/* A pool in a local has gone with its function, or may yet. */
static void finish(struct leak_scan *scan, bool reached, block_visitor *visit, void *context)
{
    for (unsigned i = 0; leaks_breathe(scan) && i < table.count; i++) {
        const struct record *record = &table.records[i];
        bool is_kept = record->state == FOLLOWED || variable_is_local(record->start) ||
                       fake_frames_find(record->start);
        if (record->state != GIVEN && is_kept == reached)
            visit_record(record, visit, context);
    }
}

static const struct manager_ops ops = {.name = "pool", .guards = true, .walk = walk};
static struct manager manager = {&ops, MANAGER_POOL};
static struct annex annex = {&manager, holds, begin, reach, follow, finish};

/* ---- The program's calls */

void pools_forget(void)
{
    memset(&table, 0, sizeof table);
}

void pools_drop(struct range range)
{
    irq_state state = irq_lock();
    (void)splice(range, 0);
    irq_unlock(state);
}

/* It comes first, as a pool may lie in another annex's block. */
static void join_annexes(void)
{
    irq_state state = irq_lock();
    if (annexes != &annex) {
        annex.next = annexes;
        annexes = &annex;
    }
    irq_unlock(state);
}

void pools_add(struct range range)
{
    join_annexes();
    pools_drop(range);
    if (is_shadowed(range.start) && range.end <= layout_ram().end) {
        variable_lend(range.start);
        shadow_close_bytes(range.start, range.end - range.start, SHADOW_POOL);
    }
}

/* An allocator may read its link from an object that it has just taken, so that stays set. */
static void keep_link(addr_t start)
{
    emulator_ignore();
    bool is_link = start % 4 == 0 && (WORD(start) ? holds(WORD(start)) : table.has_links);
    table.has_links |= is_link;
    if (is_link)
        emulator_ask(EMULATOR_DEFINE, pointer_to(start), 4);
}

bool pools_take(addr_t start, bytes_t size, site_t site)
{
    join_annexes();
    irq_state state = irq_lock();
    bool has_room = table.count < table.capacity || record_holding(start) || grow();
    if (has_room)
        *splice((struct range){start, start + size}, 1) =
            (struct record){start, size, FOLLOWED, site};
    if (is_shadowed(start) && size <= layout_ram().end - start) {
        shadow_open_bytes(start, size);
        if (size >= 4)
            keep_link(start);
    }
    watch_allocated(start, size, 0, site);
    irq_unlock(state);
    return has_room;
}

/* Its first granule may be shared with an object that has been given back too. */
static void close_object(const struct record *record)
{
    addr_t start = record->start, first = round_down(start, GRANULE);
    const struct record *before = first < start ? record_holding(first) : NULL;
    if (before ? before->state == GIVEN : shadow_is_poison(*shadow_of(first - GRANULE)))
        start = first;
    shadow_close_bytes(start, end_of(record) - start, SHADOW_FREED);
}

void pools_give(addr_t start, site_t site)
{
    irq_state state = irq_lock();
    struct record *record = record_holding(start);
    bool is_object = record && record->start == start,
         is_taken = is_object && record->state != GIVEN;
    if (is_taken) {
        record->state = GIVEN;
        record->freed = site;
        watch_change(CHANGE_REUSABLE, start, site);
        if (is_shadowed(start) && end_of(record) <= layout_ram().end)
            close_object(record);
    }
    irq_unlock(state);
    if (!is_taken)
        finding_raise_at(is_object ? FINDING_DOUBLE_FREE : FINDING_INVALID_FREE, ACTION_FREE, start,
                         site);
}
