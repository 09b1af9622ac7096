#include "heap/shadow/variables.h"

#include "hal/emulator.h"
#include "hal/mem.h"

enum {
    ALLOCA_GAP = 32,
    FRAME_MAGIC = 0x41B58AB3, /* the first word of a guarded frame; the second describes it */
    LENT_STAMP = 0x4C454E54,  /* replaces the third, which every prologue writes anew */
};

/* The gap's last word points to the description, so there is no table to keep. */
void variable_guard_global(const struct global *global)
{
    if (!is_shadowed(global->start))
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

addr_t variable_frame_below(addr_t address)
{
    for (addr_t at = round_down(address, GRANULE); at >= layout_ram().start; at -= GRANULE) {
        if (*shadow_of(at) == SHADOW_ALLOCA_BEFORE)
            return at;
        if (*shadow_of(at) != SHADOW_FRAME_START)
            continue;
        if (WORD(at) == FRAME_MAGIC)
            return is_code(WORD(at + 4)) ? at : 0;
        if (*shadow_of(at - GRANULE) != SHADOW_FRAME_START)
            break; /* the header was overwritten */
    }
    return 0;
}

bool variable_is_local(addr_t address)
{
    return range_holds(layout_stack(), address) && !range_holds(mem_region(), address);
}

void variable_lend(addr_t start)
{
    addr_t frame = variable_is_local(start) ? variable_frame_below(start) : 0;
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
    addr_t frame = variable_frame_below(address);
    if (!frame)
        return true;
    if (*shadow_of(frame) == SHADOW_ALLOCA_BEFORE)
        return shadow_find_above(frame, address, SHADOW_ALLOCA_AFTER);
    return WORD(frame + 8) != LENT_STAMP || shadow_find_above(frame, address, SHADOW_FRAME_END);
}

/* A task's stack is a block or a global, so it ends where poison of another kind begins. */
void variable_forget_frames(addr_t sp)
{
    emulator_ignore(); /* what looks like the start of a frame may be stale */
    if (!is_shadowed(sp))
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
