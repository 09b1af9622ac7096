/* Loads and stores. */
#include "monitor/host/plugin/calls.h"
#include "monitor/host/plugin/findings.h"
#include "monitor/host/plugin/lifetimes.h"
#include "monitor/host/plugin/mirror.h"
#include "monitor/host/plugin/processor.h"

enum {
    CALLEE_SAVED = 0x0FF0, /* r4 to r11 */
    MOST_PUSHED_ARGUMENTS = 16,
};

static inline struct value offset_of(const struct instruction *instruction)
{
    if (!(instruction->traits & INDEXED))
        return constant(0);
    if (instruction->traits & HAS_IMMEDIATE)
        return constant(instruction->immediate);
    struct value offset = cpu.r[instruction->m];
    offset.bits <<= instruction->amount;
    offset.undefined <<= instruction->amount;
    return offset;
}

struct value transfer_address(const struct instruction *instruction)
{
    struct value offset = offset_of(instruction), *base = &cpu.r[instruction->n];
    return derived(base, &offset, base->bits + offset.bits, base->undefined | offset.undefined);
}

/* A string function reads whole words, and discards what follows the byte that it stops at: the
 * terminator, or the one that it seeks, in r1. `ended` says that an earlier word had it. */
static void forgive_past_end(struct value *word, bool *ended)
{
    for (unsigned bit = 0; bit < 32; bit += 8) {
        uint8_t byte = (uint8_t)(word->bits >> bit);
        if (*ended)
            word->undefined &= ~(0xFFU << bit);
        else if (!(word->undefined >> bit & 0xFF))
            *ended = !byte || byte == (uint8_t)cpu.r[1].bits;
    }
}

static void excuse(struct value *words, unsigned count)
{
    bool ended = false, is_string = is_within(cpu.layout.strings, processor_address());
    for (struct value *word = words; word < words + count; word++) {
        if (calls_ignores(cpu.call))
            word->undefined = 0;
        else if (is_string)
            forgive_past_end(word, &ended);
    }
}

static inline struct value load(uint32_t address, unsigned size, bool is_signed)
{
    struct value value = mirror_load(address, size);
    if (unlikely(value.undefined))
        excuse(&value, 1);
    if (is_signed) {
        unsigned spare = 32 - 8 * size;
        value.bits = (uint32_t)((int32_t)(value.bits << spare) >> spare);
        value.undefined = (uint32_t)((int32_t)(value.undefined << spare) >> spare);
    }
    return value;
}

static inline void store(uint32_t address, unsigned size, const struct value *value)
{
    if (unlikely(!is_in_ram(address, size))) {
        if (value->undefined << (32 - 8 * size))
            findings_use(USE_DEVICE, value->origin);
        return;
    }
    mirror_store(address, size, value);
    if (unlikely(is_within(shadow_range, address))) {
        uint32_t codes = value->is_unknown ? mirror_load(address, size).bits : value->bits;
        for (unsigned i = 0; i < size && address + i < shadow_range.end; i++)
            lifetimes_note(address + i, (uint8_t)(codes >> 8 * i));
    }
}

/* For a store that QEMU has already made. */
static inline bool was_stored(uint32_t address, unsigned size, const struct value *value)
{
    if (!is_in_ram(address, size) || value->is_unknown)
        return true;
    uint32_t stored = read_bytes(mirror.banks->bytes + (address - mirror.banks->start), size);
    return !((stored ^ value->bits) << (32 - 8 * size));
}

/* Once a function has saved its caller's registers, they are its own locals, not yet set. */
static void end_prologue(const struct instruction *instruction, uint32_t top)
{
    if (instruction->n != SP || !(instruction->list >> LR & 1) ||
        ((cpu.frame_top - top) & DETAIL_MASK) > MOST_PUSHED_ARGUMENTS ||
        !is_within(cpu.layout.program, instruction->address))
        return;
    for (uint64_t list = instruction->list & CALLEE_SAVED; list; list &= list - 1) {
        struct value *saved = &cpu.r[__builtin_ctzll(list)];
        saved->undefined = ALL_BITS;
        saved->origin = (struct origin){instruction->address, 0, ORIGIN_LOCAL};
    }
}

static inline void write_back(const struct instruction *instruction)
{
    struct value *base = &cpu.r[instruction->n];
    if (instruction->traits & WRITES_BACK) {
        base->bits += instruction->immediate;
        if (instruction->n == SP)
            base->origin.place = base->bits;
    }
}

static bool run_several(const struct instruction *instruction, uint32_t address)
{
    const struct value *d = &cpu.r[instruction->d];
    bool agrees = true;
    switch (instruction->operation) {
    case OP_LOAD_PAIR: {
        struct value pair[] = {mirror_load(address, 4), mirror_load(address + 4, 4)};
        if (pair[0].undefined | pair[1].undefined)
            excuse(pair, 2);
        write_back(instruction);
        cpu.r[instruction->d] = pair[0];
        cpu.r[instruction->a] = pair[1];
        break;
    }
    case OP_STORE_PAIR:
        agrees = was_stored(address, 4, d);
        store(address, 4, d);
        store(address + 4, 4, &cpu.r[instruction->a]);
        write_back(instruction);
        break;
    case OP_LOAD_LIST: /* these restore the registers of a caller, whatever is being ignored */
        write_back(instruction);
        for (uint64_t list = instruction->list; list; list &= list - 1, address += 4)
            processor_write((unsigned)__builtin_ctzll(list), instruction->n == SP
                                                                 ? mirror_load(address, 4)
                                                                 : load(address, 4, false));
        break;
    case OP_STORE_LIST:
        for (uint64_t list = instruction->list; list; list &= list - 1, address += 4)
            store(address, 4, &cpu.r[__builtin_ctzll(list)]);
        write_back(instruction);
        end_prologue(instruction, address);
        break;
    case OP_STORE_EXCLUSIVE:
        store(address, instruction->size, d);
        cpu.r[instruction->a] = UNKNOWN;
        break;
    default: {
        struct value entry = mirror_load(address, instruction->size);
        cpu.next_pc =
            (struct value){cpu.r[PC].bits + 2 * entry.bits, .is_unknown = entry.is_unknown};
    }
    }
    return agrees;
}

/* QEMU's address tells what a base register holds, if the model has lost track of that. */
static bool reconcile(const struct instruction *instruction, struct value predicted,
                      uint32_t address)
{
    struct value offset = offset_of(instruction), *base = &cpu.r[instruction->n];
    if (predicted.undefined && findings_use(USE_ADDRESS, predicted.origin))
        base->undefined = cpu.r[instruction->m].undefined = 0;
    if (base->is_unknown && !offset.is_unknown) {
        base->bits = address - offset.bits;
        base->is_unknown = false;
        if (instruction->n == SP)
            base->origin = (struct origin){base->bits, 0, ORIGIN_STACK_POINTER};
    }
    return predicted.is_unknown || predicted.bits == address;
}

bool transfer_run(const struct instruction *instruction, uint32_t address)
{
    struct value predicted = transfer_address(instruction);
    if (unlikely((predicted.bits ^ address) | predicted.undefined | predicted.is_unknown) &&
        !reconcile(instruction, predicted, address))
        return false;
    if (instruction->operation == OP_LOAD) {
        struct value value = load(address, instruction->size, instruction->traits & SIGNED);
        write_back(instruction);
        processor_write(instruction->d, value);
        return true;
    }
    if (instruction->operation != OP_STORE)
        return run_several(instruction, address);
    const struct value *value = &cpu.r[instruction->d];
    bool agrees = was_stored(address, instruction->size, value);
    store(address, instruction->size, value);
    write_back(instruction);
    return agrees;
}
