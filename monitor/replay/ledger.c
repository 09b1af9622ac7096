#include "monitor/replay/ledger.h"

#include <string.h>

#include "hal/mem.h"

#define PATTERN_STEP 0x9E3779B1U
#define MARGIN_BYTE  0xCB

static void *map_zeros(bytes_t size)
{
    void *pages = pointer_to(mem_map(size));
    return pages ? memset(pages, 0, size) : NULL;
}

bool ledger_init(struct ledger *ledger, unsigned ids, struct range space)
{
    memset(pointer_to(space.start - LEDGER_MARGIN), MARGIN_BYTE, LEDGER_MARGIN);
    *ledger = (struct ledger){map_zeros((ids + 1) * sizeof(struct entry)),
                              map_zeros((space.end - space.start) / 64 + 8), space, 0};
    return ledger->entries && ledger->taken;
}

/* Each word of each block differs, so a copy to the wrong offset shows too. */
static unsigned pattern(unsigned id, bytes_t offset)
{
    return (id + 1) * 0x85EBCA6BU + offset / 4 * PATTERN_STEP;
}

static uint8_t pattern_byte(unsigned id, bytes_t offset)
{
    return (uint8_t)(pattern(id, offset) >> offset % 4 * 8);
}

static void fill(unsigned id, struct entry block, bytes_t from)
{
    bytes_t at = round_down(from, 4);
    for (unsigned word = pattern(id, at); at + 4 <= block.size; at += 4, word += PATTERN_STEP)
        WORD(block.start + at) = word;
    for (; at < block.size; at++)
        *(uint8_t *)pointer_to(block.start + at) = pattern_byte(id, at);
}

static bool holds_pattern(unsigned id, addr_t start, bytes_t size)
{
    unsigned word = pattern(id, 0), differences = 0;
    const unsigned *at = pointer_to(start), *end = at + size / 4;
#pragma GCC unroll 8
    for (; at < end; at++, word += PATTERN_STEP)
        differences |= *at ^ word;
    for (bytes_t offset = round_down(size, 4); offset < size; offset++)
        differences |= *(uint8_t *)pointer_to(start + offset) ^ pattern_byte(id, offset);
    return !differences;
}

/* Flips the block's bits, and tells whether any was set. */
static bool flip(struct ledger *ledger, struct entry block)
{
    unsigned bit = (block.start - ledger->space.start) / 8, end = bit + (block.size + 7) / 8;
    unsigned found = 0;
    for (unsigned count; bit < end; bit += count) {
        count = MIN(32 - bit % 32, end - bit);
        unsigned mask = ~0U >> (32 - count) << bit % 32;
        found |= ledger->taken[bit / 32] & mask;
        ledger->taken[bit / 32] ^= mask;
    }
    return found;
}

const char *ledger_enter(struct ledger *ledger, unsigned id, struct entry block, bytes_t kept,
                         addr_t heap_top)
{
    if (!block.start)
        return block.size ? "it returned NULL: out of memory" : NULL;
    if (block.start % 8)
        return "the block is misaligned: its address is not a multiple of 8";
    if (block.size && (block.start < ledger->space.start || block.start > heap_top ||
                       block.size > heap_top - block.start))
        return "the block lies outside the heap";
    if (flip(ledger, block))
        return "the block overlaps another";
    if (!holds_pattern(id, block.start, kept))
        return "realloc lost the block's contents";
    fill(id, block, kept);
    ledger->entries[id] = block;
    ledger->live += block.size;
    return NULL;
}

bool ledger_is_intact(const struct ledger *ledger, unsigned id)
{
    return holds_pattern(id, ledger->entries[id].start, ledger->entries[id].size);
}

void ledger_remove(struct ledger *ledger, unsigned id)
{
    struct entry *entry = &ledger->entries[id];
    if (entry->size)
        (void)flip(ledger, *entry);
    ledger->live -= entry->size;
    *entry = (struct entry){0};
}

bool ledger_margin_is_intact(const struct ledger *ledger, bytes_t size)
{
    unsigned differences = 0;
    for (addr_t at = ledger->space.start - size; at < ledger->space.start; at += 4)
        differences |= WORD(at) ^ MARGIN_BYTE * 0x01010101U;
    return !differences;
}
