#include "kernel/report/backtrace.h"

#include <string.h>

#include "hal/cortex_m/thumb.h"
#include "hal/cortex_m/unwind.h"
#include "hal/memory_map.h"

enum {
    MOST_STEPS = 48,
    LEAF_FRAME = 36,    /* r4 to r11, and lr */
    LIBC_FRAMES = 2048, /* bytes of stack that are searched for the way out of libc */
};

static bool is_programs(addr_t address)
{
    return site_is_in_program(site_in_code(address));
}

static bool is_call_of_libc(addr_t return_address)
{
    addr_t callee = thumb_callee(return_address);
    return callee && !unwind_entry(callee) && unwind_entry(return_address - 3);
}

/* A leaf, such as memcpy, still has its site in lr. If it has saved that too, its frame ends there.
 */
static void step_out_of_leaf(addr_t *r)
{
    for (addr_t slot = r[REG_SP]; slot < r[REG_SP] + LEAF_FRAME; slot += 4) {
        if (slot % 4 || !is_shadowed(slot))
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
    if (is_call_of_libc(r[REG_PC]) || (is_programs(r[REG_PC]) && thumb_follows_call(r[REG_PC]))) {
        step_out_of_leaf(r);
        return true;
    }
    for (addr_t end = r[REG_SP] + LIBC_FRAMES; !is_call_of_libc(r[REG_PC]); r[REG_SP] += 4) {
        if (r[REG_SP] >= end || r[REG_SP] % 4 || !is_shadowed(r[REG_SP]))
            return false;
        r[REG_PC] = WORD(r[REG_SP]);
    }
    if (r[7] - r[REG_SP] > 64 && is_programs(r[REG_PC]))
        r[7] = r[REG_SP];
    return true;
}

static bool step(struct registers *registers)
{
    const unsigned *entry = unwind_entry(registers->r[REG_PC] - 3);
    return (entry ? unwind_step(entry, registers) : step_out_of_libc(registers->r)) &&
           thumb_follows_call(registers->r[REG_PC]);
}

/* Adds frames from the one whose site is in pc; with `first`, only from that site on. */
static void collect(struct backtrace *backtrace, struct registers *registers, addr_t first,
                    unsigned most)
{
    emulator_ignore();
    addr_t *r = registers->r;
    for (unsigned steps = 0; steps < MOST_STEPS && backtrace->count < most; steps++) {
        if (r[REG_PC] == first)
            first = 0;
        if (!first && is_programs(r[REG_PC]))
            backtrace->frames[backtrace->count++] = site_in_code(r[REG_PC]);
        if (!step(registers))
            return;
    }
}

static void collect_from_call(struct backtrace *backtrace, site_t site, unsigned most)
{
    backtrace->count = 0;
    if (site_kind(site) == SITE_CODE) {
        struct registers registers;
        core_capture(&registers);
        collect(backtrace, &registers, site_is_in_program(site) ? site_return_address(site) : 0,
                most);
    }
    if (!backtrace->count && site_kind(site) != SITE_NONE && !site_is_in_runtime(site))
        backtrace->frames[backtrace->count++] = site;
}

void backtrace_of_call(struct backtrace *backtrace, site_t site)
{
    collect_from_call(backtrace, site, MOST_FRAMES);
}

static void find_callers(site_t site, site_t *callers, unsigned depth)
{
    struct backtrace backtrace;
    collect_from_call(&backtrace, site, depth + 1);
    for (unsigned i = 0; i < depth; i++)
        callers[i] = i + 1 < backtrace.count ? backtrace.frames[i + 1] : NO_SITE;
}

caller_finder *backtrace_caller_finder(void)
{
    return find_callers;
}

void backtrace_of_trap(struct backtrace *backtrace, const struct registers *registers)
{
    struct registers frame = *registers;
    addr_t *r = frame.r;
    r[REG_PC] = site_return_address(site_of_instruction(r[REG_PC]));
    if (r[REG_PC] < NULL_PAGE || !is_code(r[REG_PC])) { /* a wild call */
        r[REG_PC] = r[REG_LR];
        r[REG_LR] = 0;
    }
    backtrace->count = 0;
    collect(backtrace, &frame, 0, MOST_FRAMES);
}

addr_t backtrace_callers_stack(const struct registers *registers)
{
    struct registers frame = *registers;
    const unsigned *entry = unwind_entry(frame.r[REG_PC]);
    return entry && unwind_step(entry, &frame) ? frame.r[REG_SP] : 0;
}

/* Whether the function called from the site at `slot` has a frame that ends at the stack pointer.
 */
static bool frame_matches(addr_t slot, const struct registers *registers, struct registers *caller)
{
    const unsigned *entry = unwind_entry(thumb_callee(WORD(slot)));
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
    for (addr_t slot = stack.start; slot < stack.end; slot += 4) {
        if (thumb_callee(WORD(slot)) && frame_matches(slot, registers, &caller)) {
            addr_t callee = thumb_callee(WORD(slot));
            collect(backtrace, &caller, 0, MOST_FRAMES - 1);
            bool recurses = backtrace->count > 1 &&
                            thumb_callee(site_return_address(backtrace->frames[1])) == callee;
            if (is_programs(callee) && !recurses) { /* its own frame is the news */
                memmove(backtrace->frames + 1, backtrace->frames,
                        backtrace->count++ * sizeof(site_t));
                backtrace->frames[0] = site_of_instruction(callee);
            }
            return;
        }
    }
    for (addr_t slot = stack.start; slot < stack.end && !backtrace->count; slot += 4) {
        if (thumb_follows_call(WORD(slot)) && is_programs(WORD(slot))) {
            caller =
                (struct registers){{[7] = slot + 4, [REG_SP] = slot + 4, [REG_PC] = WORD(slot)}};
            collect(backtrace, &caller, 0, MOST_FRAMES);
        }
    }
}

void backtrace_of_stack(struct backtrace *backtrace, const struct emulator_stack *stack)
{
    *backtrace = (struct backtrace){0};
    while (backtrace->count < EMULATOR_FRAMES && stack->frames[backtrace->count]) {
        backtrace->frames[backtrace->count] = site_in_code(stack->frames[backtrace->count]);
        backtrace->count++;
    }
}

/* The plugin's stack is believed only from the site that the block itself holds. */
static void ask_for_callers(enum emulator_request request, addr_t start, site_t *site,
                            site_t *callers)
{
    struct emulator_stack stack = {0};
    emulator_ask(request, &stack, start);
    if (site_is_in_runtime(*site) && stack.frames[0]) { /* the program's line says more */
        unsigned task = site_task(*site);
        *site = site_in_code(stack.frames[0]);
        *site = task ? site_with_task(*site, task) : *site;
    }
    unsigned at = 0; /* an RTOS's own frames may come first */
    while (at < EMULATOR_FRAMES && stack.frames[at] != site_return_address(*site))
        at++;
    for (unsigned i = 0; i < MOST_CALLERS; i++)
        callers[i] = ++at < EMULATOR_FRAMES ? site_in_code(stack.frames[at]) : NO_SITE;
}

void backtrace_add_callers(struct block *block, site_t room[2 * MOST_CALLERS])
{
    if (block->depth || !block->size || site_kind(block->allocated) != SITE_CODE)
        return;
    ask_for_callers(EMULATOR_ALLOCATION_STACK, block->start, &block->allocated, room);
    ask_for_callers(EMULATOR_FREE_STACK, block->start, &block->freed, room + MOST_CALLERS);
    block->callers = room;
    block->depth = MOST_CALLERS;
}
