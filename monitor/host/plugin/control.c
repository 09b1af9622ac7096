/* Conditions, branches, calls, and the system's registers. */
#include "monitor/host/plugin/calls.h"
#include "monitor/host/plugin/findings.h"
#include "monitor/host/plugin/mirror.h"
#include "monitor/host/plugin/processor.h"
#include "monitor/host/plugin/requests.h"

enum {
    SPECIAL_LAST_PSR = 3,
    SPECIAL_MSP = 8,
    SPECIAL_PSP = 9,
    SPECIAL_CONTROL = 20,

    CONTROL_PROCESS_STACK = 2,
    CONTROL_FPU_STATE = 4,
};

struct processor cpu;

enum verdict control_test(unsigned condition)
{
    /* For each pair: the flags that it reads, and a bit for each state of them that passes. */
    static const struct {
        uint16_t reads, passing;
    } pairs[] = {
        {FLAG_Z, 0xF0F0},
        {FLAG_C, 0xCCCC},
        {FLAG_N, 0xFF00},
        {FLAG_V, 0xAAAA},
        {FLAG_C | FLAG_Z, 0x0C0C},
        {FLAG_N | FLAG_V, 0xAA55},
        {FLAG_N | FLAG_V | FLAG_Z, 0x0A05},
        {0, 0xFFFF},
    };
    if (unlikely(cpu.flags.unknown & pairs[condition / 2].reads))
        return CANNOT_TELL;
    return (pairs[condition / 2].passing >> cpu.flags.bits ^ condition) & 1;
}

/* A stack pointer that is computed from the last one makes room for locals. Any other belongs to
 * another task, or to a `longjmp`. */
void control_move_stack(struct value sp)
{
    uint32_t old = cpu.r[SP].bits;
    bool is_computed = sp.origin.kind == ORIGIN_STACK_POINTER && sp.origin.place == old;
    if (sp.bits < old && is_computed && !sp.is_unknown && !cpu.r[SP].is_unknown)
        mirror_undefine(sp.bits, old - sp.bits, processor_frame());
    if (unlikely(sp.undefined))
        findings_use(USE_ADDRESS, sp.origin);
    cpu.r[SP] = as_stack_pointer(sp);
}

/* Library arithmetic branches on its operands, which is no use of them. Its result takes the blame,
 * in whichever register that is. */
static void taint_results(void)
{
    static const uint8_t results[] = {0, 1, 2, 3, S0, S0 + 1};
    for (unsigned i = 0; i < sizeof results; i++) {
        cpu.r[results[i]].undefined = ALL_BITS;
        cpu.r[results[i]].origin = cpu.tainted;
    }
    cpu.tainted = (struct origin){0};
}

void control_jump(struct value target)
{
    if (unlikely(target.undefined))
        findings_use(USE_CALL, target.origin);
    if (unlikely(target.bits >= FIRST_EXCEPTION_RETURN) && cpu.in_handler && !target.is_unknown) {
        exception_return(target.bits);
        return;
    }
    if (target.origin.kind == ORIGIN_RETURN_ADDRESS) {
        cpu.call = target.origin.place;
        cpu.frame_top = target.origin.detail;
        if (unlikely(cpu.tainted.kind) && is_within(cpu.layout.arithmetic, processor_address()) &&
            !is_within(cpu.layout.arithmetic, target.bits))
            taint_results();
    }
    cpu.next_pc = (struct value){target.bits & ~1U, .is_unknown = target.is_unknown};
}

/* The return address carries the caller's stack, so `longjmp` and task switches need no code. */
static void call(struct instruction *instruction, struct value target)
{
    uint32_t site = instruction->address + instruction->length + 1;
    if (unlikely(target.undefined))
        findings_use(USE_CALL, target.origin);
    cpu.r[LR] = (struct value){site, 0, processor_return()};
    if (!instruction->last_call || instruction->last_caller != cpu.call) {
        instruction->last_caller = cpu.call;
        instruction->last_call = calls_enter(cpu.call, site);
    }
    cpu.call = instruction->last_call;
    cpu.frame_top = cpu.r[SP].bits;
    cpu.next_pc = (struct value){target.bits & ~1U, .is_unknown = target.is_unknown};
}

static void branch_if_zero(struct value *value, bool is_inverted, uint32_t target)
{
    if (unlikely(value->undefined) && !sure_ones(value) && findings_use(USE_BRANCH, value->origin))
        value->undefined = 0;
    if (value->is_unknown)
        cpu.other_pc = target;
    else if (!value->bits != is_inverted)
        cpu.next_pc.bits = target;
}

static struct value *stack_pointer(unsigned special)
{
    return (special == SPECIAL_PSP) == cpu.on_process_stack ? &cpu.r[SP] : &cpu.other_sp;
}

static void write_special(unsigned special, struct value value)
{
    if (special <= SPECIAL_LAST_PSR) {
        cpu.flags = (struct flags){.unknown = ALL_FLAGS};
        cpu.r[BYTE_FLAGS] = UNKNOWN;
    } else if (special == SPECIAL_MSP || special == SPECIAL_PSP) {
        *stack_pointer(special) = as_stack_pointer(value);
    } else if (special == SPECIAL_CONTROL) {
        cpu.has_fpu_state = value.bits & CONTROL_FPU_STATE;
        if (!cpu.in_handler)
            exception_select_stack(value.bits & CONTROL_PROCESS_STACK);
    }
}

static struct value read_special(unsigned special)
{
    if (special == SPECIAL_MSP || special == SPECIAL_PSP)
        return *stack_pointer(special);
    struct value value = UNKNOWN;
    if (special == SPECIAL_CONTROL) /* a program changes one bit, and writes the others back */
        value.bits =
            cpu.on_process_stack * CONTROL_PROCESS_STACK | cpu.has_fpu_state * CONTROL_FPU_STATE;
    return value;
}

bool control_run(struct instruction *instruction)
{
    const struct value *float_flags = &cpu.r[FLOAT_FLAGS];
    switch (instruction->operation) {
    case OP_BRANCH:
        cpu.next_pc.bits = instruction->immediate;
        break;
    case OP_CALL:
        call(instruction, constant(instruction->immediate));
        break;
    case OP_CALL_REGISTER:
        call(instruction, cpu.r[instruction->m]);
        break;
    case OP_JUMP:
        control_jump(cpu.r[instruction->m]);
        break;
    case OP_CBZ:
        branch_if_zero(&cpu.r[instruction->n], instruction->condition, instruction->immediate);
        break;
    case OP_WLS:
        branch_if_zero(&cpu.r[instruction->n], false, instruction->immediate);
        if (cpu.r[instruction->n].bits || cpu.r[instruction->n].is_unknown)
            cpu.r[LR] = cpu.r[instruction->n];
        break;
    case OP_LE: {
        struct value left = cpu.r[LR];
        left.bits -= left.bits != 0;
        branch_if_zero(&left, true, instruction->immediate);
        if (left.bits)
            cpu.r[LR] = left;
        break;
    }
    case OP_IT:
        cpu.it = instruction->immediate;
        break;
    case OP_MRS:
        cpu.r[instruction->d] = read_special(instruction->immediate);
        break;
    case OP_MSR:
        write_special(instruction->immediate, cpu.r[instruction->n]);
        break;
    case OP_VMRS:
        if (instruction->d == PC)
            cpu.flags = (struct flags){0, ALL_FLAGS, float_flags->undefined & ALL_PAIRS,
                                       float_flags->origin};
        else
            cpu.r[instruction->d] = UNKNOWN;
        break;
    case OP_TRAP:
        cpu.next_pc.bits = instruction->address;
        break;
    case OP_REQUEST:
        requests_serve();
        break;
    default:
        return instruction->operation == OP_NOTHING;
    }
    return true;
}
