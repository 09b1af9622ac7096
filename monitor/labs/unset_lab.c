/* The lab on uninitialised values. Its answers come from the QEMU plugin. */
#include "hal/emulator.h"
#include "heap/finding.h"
#include "heap/shadow/shadow.h"
#include "kernel/report/uninitialised.h"
#include "monitor/labs/lab.h"

enum {
    CELLS = 4
};

struct state {
    _Alignas(8) volatile unsigned cells[CELLS];
};

static void start(void *state, struct bench *bench)
{
    (void)bench;
    uninitialised_watch();
    shadow_poison(address_of(state), sizeof(struct state), SHADOW_RED_ZONE);
    shadow_open(address_of(state), sizeof(struct state));
}

/* Without the plugin, every bit counts as set. */
static unsigned unset_bits(const volatile unsigned *cell)
{
    unsigned bits = 0;
    emulator_ask(EMULATOR_UNSET_BITS, &bits, (addr_t)(uintptr_t)cell);
    return bits;
}

static void show(void *opaque)
{
    const struct state *state = opaque;
    for (unsigned i = 0; i < CELLS; i++) {
        unsigned unset = unset_bits(&state->cells[i]), value = state->cells[i];
        say("cell %u  ", i);
        for (int bit = 7; bit >= 0; bit--)
            say("%c", unset >> bit & 1 ? '?' : '0' + (int)(value >> bit & 1));
        say("\n");
    }
}

static void obey(void *opaque, struct call *call)
{
    struct state *state = opaque;
    bool sets = lab_hears(call, "set"), copies = !sets && lab_hears(call, "copy");
    bool masks = !sets && !copies && lab_hears(call, "and");
    if (!sets && !copies && !masks && !lab_hears(call, "test")) {
        lab_unknown_command(call);
        return;
    }
    unsigned cell = words_value(&call->words, "the cell");
    unsigned other = words_value(&call->words, copies ? "the cell to copy to" : "a number");
    if (!words_done(&call->words) ||
        ((cell >= CELLS || (copies && other >= CELLS)) && !lab_refuse("the cells are 0 to 3")))
        return;
    uninitialised_watch();
    if (sets)
        state->cells[cell] = other;
    else if (copies)
        state->cells[other] = state->cells[cell];
    else if (masks)
        state->cells[cell] &= other;
    else if (unset_bits(&state->cells[cell]) & other)
        finding_raise(
            &(struct finding){FINDING_UNINITIALISED, ACTION_OTHER, call->site,
                              .detail = "a branch depends on a value that was never set"});
    else
        say("%s\n", state->cells[cell] & other ? "yes" : "no");
}

static const struct workshop workshop = {
    sizeof(struct state), start, obey, show,
    .commands = "set CELL VALUE, copy FROM TO, and CELL MASK, test CELL MASK"};

const struct lab uninitialised_lab = {
    "uninitialised", "When does a value that was never set become a bug?", &workshop,
    "# New memory has no value. Under the `cordon` command in QEMU, a ? marks each unset bit.\n"
    "set 0 5\n\n"
    "# Copying is no bug, as a structure's padding is copied all the time. The ? goes along.\n"
    "copy 1 0\n\n"
    "# Bits are followed one by one. Whatever these were, a 0 in the mask makes them 0.\n"
    "and 0 15\ntest 0 16\n\n"
    "# The bug: a decision that an unset bit could change.\n"
    "test 0 1\n\n"
    "# The fix: give it a value first.\n"
    "set 0 1\ntest 0 1\n\n"};
