#include "heap/variables.h"

#include <string.h>

#include "hal/mem.h"

enum {
    ALLOCA_GAP = 32,
    FRAME_MAGIC = 0x41B58AB3, /* the first word of a guarded frame; the second describes it */
    LENT_STAMP = 0x4C454E54,  /* replaces the third, which every prologue writes anew */
};

/* The gap's last word points to the description, so there is no table to keep. */
void variable_guard_global(const struct global *global)
{
    if (!range_holds(layout_ram(), global->start))
        return;
    addr_t end = global->start + global->size, gap_end = global->start + global->size_with_gap;
    shadow_poison(round_down(end, GRANULE), gap_end - round_down(end, GRANULE), SHADOW_GLOBAL_GAP);
    shadow_open(round_down(end, GRANULE), end % GRANULE);
    WORD(gap_end - 4) = address_of(global);
    WORD(gap_end - 8) = ~address_of(global);
}

void variable_guard_alloca(addr_t start, bytes_t size)
{
    addr_t end = start + size, last = round_down(end, GRANULE);
    if (start < layout_ram().start + ALLOCA_GAP || end < start || end >= layout_ram().end)
        return; /* the stack has overflowed, which the first use will show */
    shadow_poison(start - ALLOCA_GAP, ALLOCA_GAP, SHADOW_ALLOCA_BEFORE);
    shadow_poison(last, round_up(end, ALLOCA_GAP) + ALLOCA_GAP - last, SHADOW_ALLOCA_AFTER);
    shadow_open(start, size);
}

static bytes_t distance_to(addr_t address, addr_t start, bytes_t size)
{
    if (address < start)
        return start - address;
    return address < start + size ? 0 : address - (start + size) + 1;
}

static void keep_if_nearer(struct finding *finding, addr_t start, bytes_t size, const char *name,
                           size_t name_length)
{
    struct block *best = &finding->block;
    if (best->start && distance_to(finding->culprit, start, size) >=
                           distance_to(finding->culprit, best->start, best->size))
        return;
    best->start = start;
    best->size = size;
    finding->name = name;
    finding->name_length = (unsigned)name_length;
}

void variable_locate_global(struct finding *finding)
{
    int candidates = 2; /* the owner of this gap, and the global after it */
    for (addr_t at = round_down(finding->culprit, GRANULE); at < layout_globals().end && candidates;
         at += GRANULE) {
        if (*shadow_of(at) != SHADOW_GLOBAL_GAP || WORD(at) != ~WORD(at + 4))
            continue;
        const struct global *global = pointer_to(WORD(at + 4));
        const char *name = pointer_to(global->name);
        if (global->start <= finding->culprit + 4 * GRANULE)
            keep_if_nearer(finding, global->start, global->size, name, strlen(name));
        candidates--;
    }
}

static unsigned next_number(const char **text)
{
    unsigned value = 0;
    for (; **text >= '0' && **text <= '9'; ++*text)
        value = value * 10 + (unsigned)(**text - '0');
    if (**text)
        ++*text;
    return value;
}

/* The description reads "COUNT", then "OFFSET SIZE LENGTH NAME:LINE" for each variable. */
static void locate_in_frame(struct finding *finding, addr_t frame)
{
    const char *text = pointer_to(WORD(frame + 4));
    for (unsigned count = next_number(&text); count; count--) {
        addr_t start = frame + next_number(&text);
        bytes_t size = next_number(&text);
        unsigned length = next_number(&text), name_length = 0;
        while (name_length < length && text[name_length] != ':')
            name_length++;
        keep_if_nearer(finding, start, size, text, name_length);
        text += length + 1;
    }
}

static void locate_alloca(struct finding *finding, addr_t gap)
{
    while (*shadow_of(gap) == SHADOW_ALLOCA_BEFORE)
        gap += GRANULE;
    keep_if_nearer(finding, gap, shadow_first_bad(gap, layout_ram().end) - gap, NULL, 0);
}

/* The nearest frame header at or below `address`, or the gap before an alloca(); 0 if neither. */
static addr_t frame_below(addr_t address)
{
    for (addr_t at = round_down(address, GRANULE); at >= layout_ram().start; at -= GRANULE) {
        if (*shadow_of(at) == SHADOW_ALLOCA_BEFORE)
            return at;
        if (*shadow_of(at) != SHADOW_FRAME_START)
            continue;
        if (WORD(at) == FRAME_MAGIC)
            return range_holds(layout_code(), WORD(at + 4)) ? at : 0;
        if (*shadow_of(at - GRANULE) != SHADOW_FRAME_START)
            break; /* the header was overwritten */
    }
    return 0;
}

void variable_locate_local(struct finding *finding)
{
    addr_t frame = frame_below(finding->culprit);
    if (frame)
        (*shadow_of(frame) == SHADOW_FRAME_START ? locate_in_frame : locate_alloca)(finding, frame);
}

bool variable_is_local(addr_t address)
{
    return range_holds(layout_stack(), address) && !range_holds(mem_region(), address);
}

void variable_lend(addr_t start)
{
    addr_t frame = variable_is_local(start) ? frame_below(start) : 0;
    if (!frame || *shadow_of(frame) != SHADOW_FRAME_START || WORD(frame + 8) == LENT_STAMP)
        return;
    WORD(frame + 8) = LENT_STAMP;
    for (uint8_t *shadow = shadow_of(frame);
         *shadow != SHADOW_FRAME_END && shadow < shadow_of(layout_stack().end); shadow++)
        if (shadow_is_heap_poison(*shadow))
            *shadow = SHADOW_OPEN;
}

bool variable_is_left_over(addr_t address)
{
    if (!variable_is_local(address))
        return false;
    addr_t frame = frame_below(address);
    if (!frame)
        return true;
    if (*shadow_of(frame) == SHADOW_ALLOCA_BEFORE)
        return shadow_find_above(frame, address, SHADOW_ALLOCA_AFTER);
    return WORD(frame + 8) != LENT_STAMP || shadow_find_above(frame, address, SHADOW_FRAME_END);
}

/* A task's stack is a block or a global, so it ends where poison of another kind begins. */
void variable_forget_frames(addr_t sp)
{
    if (!range_holds(layout_ram(), sp))
        return;
    bool is_main = variable_is_local(sp);
    addr_t end = is_main ? layout_stack().end : layout_ram().end - GRANULE;
    for (uint8_t *shadow = shadow_of(sp), *last = shadow_of(end); shadow < last; shadow++) {
        if (likely(*shadow == SHADOW_OPEN))
            continue;
        addr_t at = end - (last - shadow) * GRANULE;
        if (!shadow_is_stack_poison(shadow[!shadow_is_poison(*shadow)])) {
            if (!is_main)
                return;
        } else if (*shadow != SHADOW_FRAME_START || WORD(at + 8) != LENT_STAMP) {
            *shadow = SHADOW_OPEN;
        }
    }
}
