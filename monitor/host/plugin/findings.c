#include "monitor/host/plugin/findings.h"

#include "monitor/host/plugin/calls.h"
#include "monitor/host/plugin/frames.h"
#include "monitor/host/plugin/processor.h"

bool findings_unconfirmed;

static struct emulator_finding waiting;
static uint32_t run; /* 0 until a program starts */

void findings_reset(void)
{
    waiting = (struct emulator_finding){0};
    findings_unconfirmed = false;
    run = 0;
}

void findings_start_run(void)
{
    run++;
}

static void describe_origin(struct origin origin)
{
    if (origin.kind == ORIGIN_BLOCK) {
        waiting.allocated = calls_frames(origin.place, cpu.layout.program);
    } else if (origin.kind == ORIGIN_LOCAL && is_within(cpu.layout.program, origin.place)) {
        waiting.declared = origin.place + 3;
        waiting.frame_offset = -(int32_t)origin.detail;
        frames_describe(&waiting);
    }
}

bool findings_use(enum emulator_use use, struct origin origin)
{
    if (!run || calls_ignores(cpu.call))
        return true;
    if (is_within(cpu.layout.arithmetic, processor_address())) {
        cpu.tainted = origin;
        return false;
    }
    uint32_t call = calls_enter(cpu.call, processor_address() + 3);
    if (!waiting.use && calls_claim(call, run)) {
        waiting = (struct emulator_finding){use, calls_frames(call, cpu.layout.program)};
        describe_origin(origin);
        findings_unconfirmed = true;
    }
    return true;
}

void findings_confirm(bool interrupts)
{
    findings_unconfirmed = false;
    if (interrupts)
        findings_interrupt_target();
}

void findings_drop(void)
{
    if (findings_unconfirmed)
        waiting.use = USE_NONE;
    findings_unconfirmed = false;
}

struct emulator_finding findings_take(void)
{
    struct emulator_finding finding = waiting;
    waiting = (struct emulator_finding){0};
    findings_unconfirmed = false;
    return finding;
}
