#include "monitor/host/plugin/follow.h"

#include "monitor/host/plugin/calls.h"
#include "monitor/host/plugin/findings.h"
#include "monitor/host/plugin/lifetimes.h"
#include "monitor/host/plugin/mirror.h"
#include "monitor/host/plugin/processor.h"

/* The running block. Those before `next` have been run by the model too. */
static struct instruction *first, *next, *end;
static bool has_faulted; /* the block after it is the fault handler's */

/* A register that is written under an undefined condition, as it would be either way. */
static struct {
    unsigned number;
    struct value ways[2];
} choice;

static void forget_values(void)
{
    for (unsigned i = 0; i < REGISTERS; i++)
        cpu.r[i] = i == ZERO || i == ZERO + 1 || i == PC ? constant(0) : UNKNOWN;
    cpu.next_pc = cpu.other_sp = UNKNOWN;
    cpu.flags = (struct flags){.unknown = ALL_FLAGS};
    cpu.tainted = (struct origin){0};
    cpu.it = 0;
}

void follow_reset(void)
{
    cpu = (struct processor){0};
    first = next = end = NULL;
    forget_values();
    mirror_reset();
    calls_reset();
    lifetimes_reset();
    findings_reset();
}

static void start_afresh(void)
{
    forget_values();
    mirror_forget();
    findings_drop();
}

/* A crash is no mismatch: QEMU may stop where the model foresees no fault, or push no frame. */
static void mismatch(uint32_t address)
{
    start_afresh();
    if (!has_faulted)
        follow_mismatched(address);
}

/* Returns the instruction's condition. */
static inline unsigned begin(const struct instruction *instruction)
{
    cpu.r[PC].bits = instruction->address + 4;
    cpu.next_pc = constant(instruction->address + instruction->length);
    cpu.has_fpu_state |= instruction->traits & USES_FPU && !cpu.it;
    if (likely(!cpu.it))
        return instruction->operation == OP_BRANCH ? instruction->condition : ALWAYS;
    unsigned condition = cpu.it >> 4;
    cpu.it = cpu.it & 7 ? (cpu.it & 0xE0) | (cpu.it << 1 & 0x1F) : 0;
    return condition;
}

static inline void run(struct instruction *instruction, bool in_it_block)
{
    bool sets_flags =
        instruction->traits & (in_it_block ? SETS_FLAGS : SETS_FLAGS | SETS_FLAGS_OUTSIDE_IT);
    if (instruction->operation >= OP_VMRS ? control_run(instruction)
                                          : arithmetic_run(instruction, sets_flags))
        return;
    if (instruction->operation != OP_NOTHING)
        mismatch(instruction->address);
}

static void use_condition(unsigned condition)
{
    if (unlikely(control_is_undefined(condition)) && findings_use(USE_BRANCH, cpu.flags.origin))
        cpu.flags.undefined = 0;
}

/* For an instruction that may or may not have run: whatever it would change becomes unknown. */
static void run_perhaps(struct instruction *instruction)
{
    struct processor before = cpu;
    run(instruction, true);
    for (unsigned i = 0; i < REGISTERS; i++) {
        if (memcmp(&cpu.r[i], &before.r[i], sizeof *cpu.r) != 0) {
            cpu.r[i].undefined &= before.r[i].undefined;
            cpu.r[i].is_unknown = true;
        }
    }
    if (instruction->traits & SETS_FLAGS || instruction->operation == OP_VMRS)
        cpu.flags = (struct flags){.unknown = ALL_FLAGS};
}

/* Choosing a value by an undefined condition is no use yet, as the choice may be thrown away.
 * The bits in which the two ways differ become undefined. */
static void run_choice(struct instruction *instruction, unsigned condition, enum verdict verdict)
{
    struct value *result = &cpu.r[instruction->d], *way = &choice.ways[condition % 2];
    struct value *other = &choice.ways[!(condition % 2)];
    if (choice.number != instruction->d)
        *way = *other = *result;
    choice.number = instruction->d;
    *result = *way;
    run(instruction, true);
    *way = *result;
    *result = (struct value){verdict == PASSES ? way->bits : other->bits,
                             way->undefined | other->undefined | (way->bits ^ other->bits),
                             cpu.flags.origin,
                             way->is_unknown || other->is_unknown || verdict == CANNOT_TELL};
}

static bool is_branch(const struct instruction *instruction)
{
    return (instruction->operation >= OP_BRANCH && instruction->operation <= OP_CALL_REGISTER) ||
           instruction->d == PC;
}

/* Whether a branch was taken, by where QEMU has gone. */
static enum verdict infer(const struct instruction *instruction, uint32_t arrival)
{
    uint32_t after = cpu.next_pc.bits;
    uint32_t target =
        instruction->m == ZERO ? instruction->immediate : cpu.r[instruction->m].bits & ~1U;
    return arrival != after && (arrival == target || !exception_interrupted(after));
}

static void run_conditional(struct instruction *instruction, unsigned condition, uint32_t arrival)
{
    enum verdict verdict = control_test(condition);
    bool is_choice = instruction->operation >= OP_AND && instruction->operation <= OP_MLS &&
                     instruction->d < SP && !(instruction->traits & SETS_FLAGS);
    if (is_choice && unlikely(control_is_undefined(condition))) {
        run_choice(instruction, condition, verdict);
        if (!cpu.it)
            choice.number = DISCARDED;
        return;
    }
    choice.number = DISCARDED;
    if (is_branch(instruction) && instruction->operation != OP_VMRS) {
        use_condition(condition);
        if (verdict == CANNOT_TELL)
            verdict = infer(instruction, arrival);
    }
    cpu.has_fpu_state |= instruction->traits & USES_FPU && verdict != FAILS;
    if (verdict == PASSES)
        run(instruction, true);
    else if (verdict == CANNOT_TELL)
        run_perhaps(instruction);
}

/* For a load or store that QEMU has not reported: either its condition failed, or QEMU left the
 * block there, for a fault or to redo an access to a device. True in the second case. */
static bool was_left_at(const struct instruction *instruction, uint32_t arrival, bool block_ended)
{
    unsigned condition = cpu.it ? cpu.it >> 4 : ALWAYS;
    enum verdict verdict = control_test(condition);
    cpu.r[PC].bits = instruction->address + 4;
    use_condition(condition);
    if (verdict == PASSES && instruction->operation != OP_STORE_EXCLUSIVE)
        return true;
    return verdict != FAILS && block_ended &&
           (arrival == instruction->address || exception_interrupted(instruction->address));
}

/* Runs the instructions before `stop`, none of which has touched memory. `arrival` is where QEMU
 * is now. Returns false if the block was left before that. */
static inline bool run_until(const struct instruction *stop, uint32_t arrival)
{
    for (; next < stop; next++) {
        if (unlikely(touches_memory(next)) && was_left_at(next, arrival, stop == end))
            return false;
        bool in_it_block = cpu.it;
        unsigned condition = begin(next);
        if (unlikely(next->operation == OP_STORE_EXCLUSIVE) && control_test(condition) != FAILS)
            cpu.r[next->a] = UNKNOWN;
        else if (likely(condition == ALWAYS))
            run(next, in_it_block);
        else if (!touches_memory(next))
            run_conditional(next, condition, arrival);
    }
    return true;
}

/* An exception's frame says where QEMU had got to. */
static void arrive_elsewhere(bool was_left)
{
    if (exception_interrupted(cpu.next_pc.bits) ||
        (cpu.other_pc && exception_interrupted(cpu.other_pc))) {
        exception_enter();
        return;
    }
    mismatch(was_left ? next->address : processor_address());
    if (has_faulted) {
        cpu.on_process_stack = false;
        cpu.in_handler = true;
    }
}

static inline void finish_block(uint32_t arrival)
{
    has_faulted = arrival == cpu.layout.fault_handler;
    bool was_left = !run_until(end, arrival);
    if (unlikely(was_left)) {
        struct value address = transfer_address(next);
        if (address.undefined)
            findings_use(USE_ADDRESS, address.origin);
        cpu.next_pc = constant(next->address);
        cpu.has_fpu_state |= next->traits & USES_FPU;
    }
    if (unlikely(cpu.next_pc.bits != arrival) && !cpu.next_pc.is_unknown && cpu.other_pc != arrival)
        arrive_elsewhere(was_left);
    cpu.other_pc = 0;
    if (unlikely(findings_unconfirmed))
        findings_confirm(!has_faulted); /* the fault handler asks by itself */
}

void follow_block(struct code_block *block)
{
    finish_block(block->instructions->address);
    first = next = block->instructions;
    end = first + block->count;
}

void follow_access(struct instruction *instruction, uint32_t address)
{
    if (unlikely((uintptr_t)instruction - (uintptr_t)first >= (uintptr_t)end - (uintptr_t)first)) {
        finish_block(
            instruction->address); /* it is being redone alone, with no word of its block */
        first = next = instruction;
        end = first + 1;
    }
    if (instruction < next)
        return; /* a further word of the same instruction */
    bool agrees = run_until(instruction, instruction->address);
    next = instruction + 1;
    unsigned condition = begin(instruction);
    if (unlikely(condition != ALWAYS)) {
        agrees &= control_test(condition) != FAILS;
        cpu.has_fpu_state |= instruction->traits & USES_FPU;
        use_condition(condition);
    }
    if (unlikely(!agrees || !transfer_run(instruction, address)))
        mismatch(instruction->address);
}
