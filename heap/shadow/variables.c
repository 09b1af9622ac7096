#include "heap/shadow/variables.h"

#include "hal/emulator.h"
#include "hal/mem.h"
#include "heap/shadow/fake_frames.h"

enum {
    ALLOCA_GAP = 32,
    LENT_STAMP = 0x4C454E54, /* replaces a frame's `function`, which every prologue writes anew */
    LARGEST_GAP = 512,       /* after a frame's last local */
};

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
        if (frame_at(at)->magic == FRAME_LIVE)
            return is_code(frame_at(at)->description) ? at : 0;
        if (*shadow_of(at - GRANULE) != SHADOW_FRAME_START)
            break; /* the header was overwritten */
    }
    return 0;
}

bool variable_is_local(addr_t address)
{
    return range_holds(layout_stack(), address) && !range_holds(mem_region(), address);
}

bool (*variable_left_over_test)(addr_t address);

void variable_lend(addr_t start)
{
    variable_left_over_test = variable_is_left_over;
    addr_t frame = variable_is_local(start) ? variable_frame_below(start) : 0;
    if (!frame || *shadow_of(frame) != SHADOW_FRAME_START ||
        frame_at(frame)->function == LENT_STAMP)
        return;
    frame_at(frame)->function = LENT_STAMP;
    for (uint8_t *shadow = shadow_of(frame);
         *shadow != SHADOW_FRAME_END && shadow < shadow_of(layout_stack().end); shadow++)
        if (shadow_is_heap_poison(*shadow) || shadow_is_annotation(*shadow))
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
    return frame_at(frame)->function != LENT_STAMP ||
           shadow_find_above(frame, address, SHADOW_FRAME_END);
}

void variable_abandon(struct range stack)
{
    addr_t start = round_down(stack.start, GRANULE);
    if (is_shadowed(start) && is_shadowed(stack.end - 1))
        shadow_poison(start, round_down(stack.end - start, GRANULE), SHADOW_OPEN);
    fake_frames_abandon(stack);
}

/* A prologue poisons its frame's gaps, and takes it that the rest is open. So the poison is stale
 * if it lies in a local of a frame that starts further down, or in no frame at all. A stack ends
 * where poison of another kind begins. */
bool variable_is_abandoned(addr_t address)
{
    emulator_ignore(); /* what looks like the start of a frame may be stale */
    const uint8_t *shadow = shadow_of(address);
    uint8_t code = shadow[!shadow_is_poison(*shadow)];
    if (!shadow_is_stack_poison(code) || fake_frames_find(address))
        return false;
    bool is_in_a_frame = code == SHADOW_ALLOCA_BEFORE || code == SHADOW_ALLOCA_AFTER;
    addr_t sp = address_of(__builtin_frame_address(0));
    addr_t floor = is_shadowed(sp) && sp < address ? sp : layout_ram().start;
    for (addr_t at = round_down(address, FRAME_ALIGN); at >= floor; at -= FRAME_ALIGN) {
        uint8_t own = *shadow_of(at);
        if (shadow_is_poison(own) && !shadow_is_stack_poison(own) && !variable_is_local(at))
            break;
        if (own != SHADOW_FRAME_START || frame_at(at)->magic != FRAME_LIVE)
            continue;
        const char *text = frame_locals(frame_at(at)->description);
        for (struct local local; frame_next_local(at, &text, &local);) {
            if (address - local.start < local.size &&
                *shadow_of(local.start) != SHADOW_OUT_OF_SCOPE)
                return true;
            is_in_a_frame |= address < local.start + local.size + LARGEST_GAP;
        }
    }
    return !is_in_a_frame;
}
