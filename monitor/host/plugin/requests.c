#include "monitor/host/plugin/requests.h"

#include "monitor/host/plugin/calls.h"
#include "monitor/host/plugin/findings.h"
#include "monitor/host/plugin/lifetimes.h"
#include "monitor/host/plugin/mirror.h"
#include "monitor/host/plugin/processor.h"

static void watch(uint32_t layout)
{
    if (!is_in_ram(layout, sizeof cpu.layout) || !mirror_load(layout, 4).bits)
        return;
    memcpy(&cpu.layout, mirror.banks->bytes + (layout - mirror.banks->start), sizeof cpu.layout);
    cpu.call = NO_CALL;
    lifetimes_watch();
    findings_start_run();
}

static void check(enum emulator_use use, uint32_t address, uint32_t size)
{
    if (!is_in_ram(address, size))
        return;
    for (uint32_t at = address; at < address + size; at++) {
        struct value byte = mirror_load(at, 1);
        if (byte.undefined && findings_use(use, byte.origin))
            mirror_define(at, 1);
    }
}

void requests_serve(void)
{
    uint32_t request = cpu.r[0].bits, address = cpu.r[1].bits, more = cpu.r[2].bits;
    if (cpu.r[0].is_unknown)
        return;
    if (request == EMULATOR_IGNORE)
        cpu.call = calls_ignoring(cpu.call);
    if (cpu.r[1].is_unknown || cpu.r[2].is_unknown)
        return;
    switch (request) {
    case EMULATOR_WATCH:
        watch(address);
        break;
    case EMULATOR_TELL_AGAIN:
        findings_start_run();
        break;
    case EMULATOR_DEFINE:
        mirror_define(address, more);
        break;
    case EMULATOR_NEW_FRAME:
        lifetimes_new_frame(address, more);
        break;
    case EMULATOR_CHECK_OUTPUT:
    case EMULATOR_CHECK_EXIT_STATUS:
        check(request == EMULATOR_CHECK_OUTPUT ? USE_OUTPUT : USE_EXIT_STATUS, address, more);
        break;
    case EMULATOR_TAKE_FINDING: {
        struct emulator_finding finding = findings_take();
        mirror_write(address, &finding, sizeof finding);
        break;
    }
    case EMULATOR_ALLOCATION_STACK:
    case EMULATOR_FREE_STACK: {
        struct emulator_stack stack =
            calls_frames(lifetimes_call(more, request == EMULATOR_FREE_STACK), cpu.layout.program);
        mirror_write(address, &stack, sizeof stack);
        break;
    }
    case EMULATOR_UNSET_BITS: {
        uint32_t undefined = mirror_load(more, 4).undefined;
        mirror_write(address, &undefined, sizeof undefined);
        break;
    }
    default:
        break;
    }
}
