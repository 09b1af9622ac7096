#include "kernel/backtrace.h"

#include <string.h>

#include "hal/layout.h"
#include "kernel/unwind.h"

enum {
    MOST_STEPS = 48,
    LEAF_FRAME = 36,    /* r4 to r11, and lr */
    LIBC_FRAMES = 2048, /* bytes of stack that are searched for the way out of libc */
};

static unsigned halfword(addr_t address)
{
    return *(const uint16_t *)pointer_to(address);
}

static bool could_be_site(site_t site)
{
    return site % 2 && site >= 256 && range_holds(layout_code(), site - 5);
}

addr_t backtrace_callee(site_t site)
{
    if (!could_be_site(site))
        return 0;
    unsigned first = halfword(site - 5), second = halfword(site - 3);
    if (first >> 11 != 0x1E || (second & 0xD000) != 0xD000)
        return 0;
    unsigned sign = first >> 10 & 1;
    unsigned offset = -sign << 24 | (~(second >> 13 ^ sign) & 1) << 23 |
                      (~(second >> 11 ^ sign) & 1) << 22 | (first & 0x3FF) << 12 |
                      (second & 0x7FF) << 1;
    return site - 1 + offset;
}

static bool follows_a_call(site_t site)
{
    return backtrace_callee(site) ||
           (could_be_site(site) && halfword(site - 3) >> 7 == 0x4780 >> 7);
}

static bool is_programs(site_t site)
{
    return range_holds(layout_code(), site) && !range_holds(layout_runtime(), site);
}

static bool is_call_of_libc(site_t site)
{
    addr_t callee = backtrace_callee(site);
    return callee && !unwind_entry(callee) && unwind_entry(site - 3);
}

/* A leaf, such as memcpy, still has its site in lr. If it has saved that too, its frame ends there.
 */
static void step_out_of_leaf(addr_t *r)
{
    for (addr_t slot = r[REG_SP]; slot < r[REG_SP] + LEAF_FRAME; slot += 4) {
        if (slot % 4 || !range_holds(layout_ram(), slot))
            return;
        if (WORD(slot) == r[REG_PC]) {
            r[REG_SP] = slot + 4;
            return;
        }
    }
}

/* libc has no tables, so its frames are searched for the call that entered it. A frame pointer
 * that libc saved is lost; it is usually the stack pointer. */
static bool step_out_of_libc(addr_t *r)
{
    r[REG_PC] = r[REG_LR];
    r[REG_LR] = 0;
    if (is_call_of_libc(r[REG_PC]) || (is_programs(r[REG_PC]) && follows_a_call(r[REG_PC]))) {
        step_out_of_leaf(r);
        return true;
    }
    for (addr_t end = r[REG_SP] + LIBC_FRAMES; !is_call_of_libc(r[REG_PC]); r[REG_SP] += 4) {
        if (r[REG_SP] >= end || r[REG_SP] % 4 || !range_holds(layout_ram(), r[REG_SP]))
            return false;
        r[REG_PC] = WORD(r[REG_SP]);
    }
    if (r[7] - r[REG_SP] > 64 && is_programs(r[REG_PC]))
        r[7] = r[REG_SP];
    return true;
}

/* Adds frames from the one whose site is in pc; with `first`, only from that site on. */
static void collect(struct backtrace *backtrace, struct registers *registers, site_t first,
                    unsigned most)
{
    addr_t *r = registers->r;
    for (unsigned steps = 0; steps < MOST_STEPS && backtrace->count < most; steps++) {
        if (r[REG_PC] == first)
            first = 0;
        if (!first && is_programs(r[REG_PC]))
            backtrace->frames[backtrace->count++] = r[REG_PC];
        const unsigned *entry = unwind_entry(r[REG_PC] - 3);
        if (entry ? !unwind_step(entry, registers) : !step_out_of_libc(r))
            return;
        if (!follows_a_call(r[REG_PC]))
            return;
    }
}

static void trace_call(struct backtrace *backtrace, site_t site, unsigned most)
{
    backtrace->count = 0;
    if (!COMPACT && site % 2) {
        struct registers registers;
        core_capture(&registers);
        collect(backtrace, &registers, is_programs(site) ? site : 0, most);
    }
    if (!backtrace->count && site &&
        (COMPACT || site % 2 == 0 || !range_holds(layout_runtime(), site)))
        backtrace->frames[backtrace->count++] = site;
}

void backtrace_of_call(struct backtrace *backtrace, site_t site)
{
    trace_call(backtrace, site, MOST_FRAMES);
}

void backtrace_callers(site_t site, site_t *callers, unsigned depth)
{
    struct backtrace backtrace;
    trace_call(&backtrace, site, depth + 1);
    for (unsigned i = 0; i < depth; i++)
        callers[i] = i + 1 < backtrace.count ? backtrace.frames[i + 1] : 0;
}

void backtrace_of_trap(struct backtrace *backtrace, const struct registers *registers)
{
    struct registers frame = *registers;
    addr_t *r = frame.r;
    r[REG_PC] += 3; /* as if a call had been made there */
    if (r[REG_PC] < 256 || !range_holds(layout_code(), r[REG_PC])) { /* a wild call */
        r[REG_PC] = r[REG_LR];
        r[REG_LR] = 0;
    }
    backtrace->count = 0;
    if (COMPACT) { /* the stopped instruction, or else its caller */
        backtrace->frames[0] = r[is_programs(r[REG_PC]) ? REG_PC : REG_LR];
        backtrace->count = is_programs(backtrace->frames[0]);
    } else {
        collect(backtrace, &frame, 0, MOST_FRAMES);
    }
}

/* Whether the function called from the site at `slot` has a frame that ends at the stack pointer.
 */
static bool frame_matches(addr_t slot, const struct registers *registers, struct registers *caller)
{
    const unsigned *entry = unwind_entry(backtrace_callee(WORD(slot)));
    *caller = *registers;
    return entry && unwind_step(entry, caller) && caller->r[REG_PC] == WORD(slot) &&
           caller->r[REG_SP] - slot <= 20;
}

/* A large frame leaves old return addresses below its own, so it has to be recognised by its
 * size. A small one lies at the very end of the stack. */
void backtrace_of_overflow(struct backtrace *backtrace, const struct registers *registers)
{
    struct range stack = layout_stack();
    struct registers caller;
    backtrace->count = 0;
    if (COMPACT)
        return;
    for (addr_t slot = stack.start; slot < stack.end; slot += 4) {
        if (WORD(slot) % 2 && frame_matches(slot, registers, &caller)) {
            addr_t callee = backtrace_callee(WORD(slot));
            collect(backtrace, &caller, 0, MOST_FRAMES - 1);
            bool recurses =
                backtrace->count > 1 && backtrace_callee(backtrace->frames[1]) == callee;
            if (is_programs(callee) && !recurses) { /* its own frame is the news */
                memmove(backtrace->frames + 1, backtrace->frames,
                        backtrace->count++ * sizeof(site_t));
                backtrace->frames[0] = callee + 3;
            }
            return;
        }
    }
    for (addr_t slot = stack.start; slot < stack.end && !backtrace->count; slot += 4) {
        if (follows_a_call(WORD(slot)) && is_programs(WORD(slot))) {
            caller =
                (struct registers){{[7] = slot + 4, [REG_SP] = slot + 4, [REG_PC] = WORD(slot)}};
            collect(backtrace, &caller, 0, MOST_FRAMES);
        }
    }
}
