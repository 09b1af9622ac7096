#include "kernel/report/uninitialised.h"

#include "hal/emulator.h"
#include "heap/manager.h"
#include "heap/shadow/shadow.h"
#include "heap/shadow/variable_names.h"
#include "kernel/ports/settings.h"
#include "kernel/report/keep_going.h"
#include "kernel/report/verdict.h"

LINKER_RANGE(strings)    /* the string functions that read whole words */
LINKER_RANGE(arithmetic) /* libm, and the compiler's floating point and division */

extern const char cordon_fault_address[]; /* of the fault handler, or 0 if it is not linked */

static bool must_stop;

void uninitialised_describe(struct emulator_layout *layout)
{
    must_stop = false;
    *layout = (struct emulator_layout){
        address_of(cordon_shadow_offset),
        default_manager->ops->guards,
        address_of(cordon_fault_address) & ~1U,
        {layout_runtime().end, layout_runtime().start}, /* this wraps round: all other code */
        {layout_strings().start, layout_strings().end},
        {layout_arithmetic().start, layout_arithmetic().end},
    };
}

static void name_guarded_local(struct finding *finding, const struct emulator_finding *found)
{
    struct finding probe = {.culprit = found->described_offset};
    variable_locate_in_frame(&probe, 0, found->description);
    if (probe.culprit - probe.block.start < probe.block.size) {
        finding->name = probe.name;
        finding->name_length = probe.name_length;
    }
}

static void report(const struct emulator_finding *found)
{
    static const char *const uses[] = {
        [USE_BRANCH] = "a branch depends on a value that was never set",
        [USE_ADDRESS] = "an address depends on a value that was never set",
        [USE_CALL] = "a call through a pointer that was never set",
        [USE_DEVICE] = "a device is sent a value that was never set",
        [USE_OUTPUT] = "the output has bytes that were never set",
        [USE_EXIT_STATUS] = "the exit status is a value that was never set",
    };
    struct backtrace used, allocated;
    backtrace_of_stack(&used, &found->used);
    backtrace_of_stack(&allocated, &found->allocated);
    struct finding finding = {FINDING_UNINITIALISED, ACTION_OTHER, used.frames[0],
                              .detail = uses[found->use]};
    if (allocated.count) {
        finding.source = "the value comes from a heap block";
        finding.block = (struct block){.allocated = allocated.frames[0],
                                       .callers = allocated.frames + 1,
                                       .depth = allocated.count - 1};
    } else if (found->declared) {
        finding.source = "the value comes from a local variable";
        finding.declared = site_in_code(found->declared);
        finding.frame_offset = found->frame_offset;
        name_guarded_local(&finding, found);
    }
    if (verdict_is_silenced())
        return;
    if (!SETTING(keep_going))
        must_stop = verdict_add(&finding, &used);
    else if ((!keep_going_is_new(&finding) || verdict_add(&finding, &used)) && verdict_ends_task())
        emulator_ask(EMULATOR_TELL_AGAIN, NULL, 0); /* the next task to come here ends too */
}

/* Reports the finding that is waiting. False if there is none. */
static bool take_finding(void)
{
    struct emulator_finding found;
    emulator_ignore();
    found.use = USE_NONE;
    emulator_ask(EMULATOR_TAKE_FINDING, &found, 0);
    if (found.use && !verdict.reporting)
        report(&found);
    return found.use;
}

enum nmi_outcome uninitialised_serve_nmi(void)
{
    return !take_finding() ? NMI_NOT_OURS : must_stop ? NMI_STOPS : NMI_SERVED;
}

bool uninitialised_explains_trap(void)
{
    bool explains = must_stop || take_finding();
    must_stop = false;
    return explains;
}
