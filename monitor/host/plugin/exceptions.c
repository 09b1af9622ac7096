/* Exceptions. QEMU does not report them, but the frame that it has pushed can be read. */
#include "monitor/host/plugin/calls.h"
#include "monitor/host/plugin/mirror.h"
#include "monitor/host/plugin/processor.h"

enum {
    FRAME_PC = 24,
    FRAME_XPSR = 28,
    FRAME_BYTES = 32,
    FPU_REGISTERS = 16,
    FPU_BYTES = 72, /* those, the status, and a spare word */

    XPSR_PADDED = 1 << 9,

    RETURN_TO_PROCESS_STACK = 1 << 2,
    RETURN_TO_THREAD = 1 << 3,
    RETURN_WITHOUT_FPU_STATE = 1 << 4,
};

#define RETURN_CODE 0xFFFFFFE1U

static const uint8_t stacked[] = {0, 1, 2, 3, 12, LR};

static void set_stack_pointer(uint32_t sp)
{
    cpu.r[SP] = as_stack_pointer(constant(sp));
}

static uint32_t frame_address(void)
{
    return (cpu.r[SP].bits - FRAME_BYTES - cpu.has_fpu_state * FPU_BYTES) & ~7U;
}

void exception_select_stack(bool process_stack)
{
    if (process_stack != cpu.on_process_stack) {
        struct value old = cpu.r[SP];
        cpu.r[SP] = cpu.other_sp;
        cpu.other_sp = old;
        cpu.on_process_stack = process_stack;
    }
}

bool exception_interrupted(uint32_t pc)
{
    uint32_t frame = frame_address();
    return !cpu.r[SP].is_unknown && is_in_ram(frame, cpu.r[SP].bits - frame) &&
           mirror_load(frame + FRAME_PC, 4).bits == pc;
}

/* The FPU's registers are noted at once, though the core puts off storing them. */
static void push_frame(uint32_t frame)
{
    mirror_define(frame, cpu.r[SP].bits - frame);
    for (unsigned i = 0; i < sizeof stacked; i++)
        mirror_store(frame + 4 * i, 4, &cpu.r[stacked[i]]);
    mirror_store(frame + FRAME_PC, 4, &(struct value){.origin = processor_return()});
    mirror_store(frame + FRAME_XPSR, 4,
                 &(struct value){0, cpu.flags.undefined << 25, cpu.flags.origin});
    for (unsigned i = 0; cpu.has_fpu_state && i <= FPU_REGISTERS; i++)
        mirror_store(frame + FRAME_BYTES + 4 * i, 4,
                     &cpu.r[i < FPU_REGISTERS ? S0 + i : FLOAT_FLAGS]);
}

void exception_enter(void)
{
    uint32_t frame = frame_address();
    push_frame(frame);
    for (unsigned i = 0; i < sizeof stacked; i++)
        cpu.r[stacked[i]] = UNKNOWN;
    cpu.r[LR] = constant(RETURN_CODE | cpu.on_process_stack * RETURN_TO_PROCESS_STACK |
                         !cpu.in_handler * RETURN_TO_THREAD |
                         !cpu.has_fpu_state * RETURN_WITHOUT_FPU_STATE);
    set_stack_pointer(frame);
    exception_select_stack(false);
    cpu.flags = (struct flags){.unknown = ALL_FLAGS};
    cpu.in_handler = true;
    cpu.has_fpu_state = false;
    cpu.it = 0;
    cpu.call = NO_CALL;
    cpu.frame_top = cpu.r[SP].bits;
    cpu.tainted = (struct origin){0};
}

static void pop_frame(uint32_t frame)
{
    for (unsigned i = 0; i < sizeof stacked; i++)
        cpu.r[stacked[i]] = mirror_load(frame + 4 * i, 4);
    for (unsigned i = 0; cpu.has_fpu_state && i <= FPU_REGISTERS; i++) {
        struct value *target = &cpu.r[i < FPU_REGISTERS ? S0 + i : FLOAT_FLAGS];
        *target = mirror_load(frame + FRAME_BYTES + 4 * i, 4);
        target->is_unknown = true; /* it may never have been stored */
    }
    struct value pc = mirror_load(frame + FRAME_PC, 4), xpsr = mirror_load(frame + FRAME_XPSR, 4);
    bool was_called = pc.origin.kind == ORIGIN_RETURN_ADDRESS;
    cpu.call = was_called ? pc.origin.place : NO_CALL;
    cpu.next_pc = constant(pc.bits & ~1U);
    cpu.flags = (struct flags){xpsr.bits >> 28, 0, xpsr.undefined >> 25, xpsr.origin};
    cpu.r[BYTE_FLAGS] = UNKNOWN;
    cpu.it = (xpsr.bits >> 8 & 0xFC) | (xpsr.bits >> 25 & 3);
    set_stack_pointer(frame + FRAME_BYTES + cpu.has_fpu_state * FPU_BYTES +
                      (xpsr.bits & XPSR_PADDED ? 4 : 0));
    cpu.frame_top = was_called ? pc.origin.detail : cpu.r[SP].bits;
}

void exception_return(uint32_t code)
{
    exception_select_stack(code & RETURN_TO_PROCESS_STACK);
    cpu.in_handler = !(code & RETURN_TO_THREAD);
    cpu.has_fpu_state = !(code & RETURN_WITHOUT_FPU_STATE);
    cpu.tainted = (struct origin){0};
    if (cpu.r[SP].is_unknown)
        cpu.next_pc = constant(code); /* a mismatch follows */
    else
        pop_frame(cpu.r[SP].bits);
}
