/* Computes each result, and which of its bits are undefined. */
#include "monitor/host/plugin/findings.h"
#include "monitor/host/plugin/processor.h"

#define HOT static inline __attribute__((always_inline))

static uint32_t all_if(bool condition)
{
    return condition ? ALL_BITS : 0;
}

HOT struct value inverted(struct value value)
{
    value.bits = ~value.bits;
    return value;
}

HOT struct value carry_flag(void)
{
    return (struct value){cpu.flags.bits / FLAG_C & 1, cpu.flags.undefined / PAIR_CS & 1,
                          cpu.flags.origin, cpu.flags.unknown / FLAG_C & 1};
}

/* ---- Shifts */

/* The result is in the lower half, and the last bit that was shifted out is bit 32. */
HOT uint64_t shift_bits(uint32_t bits, enum shift shift, unsigned amount)
{
    if (shift == LSL)
        return amount <= 32 ? (uint64_t)bits << amount : 0;
    if (shift == ROR) {
        bits = bits >> amount % 32 | bits << -amount % 32;
        return bits | (uint64_t)(bits >> 31) << 32;
    }
    int64_t doubled = (shift == ASR ? (int64_t)(int32_t)bits : bits) * 2;
    doubled >>= amount < 40 ? amount : 40;
    return (uint32_t)(doubled >> 1) | (uint64_t)(doubled & 1) << 32;
}

/* `amount` is not 0. */
HOT struct value shifted(struct value value, enum shift shift, unsigned amount, struct value *carry)
{
    uint64_t bits = shift_bits(value.bits, shift, amount);
    uint64_t undefined = value.undefined ? shift_bits(value.undefined, shift, amount) : 0;
    *carry = (struct value){bits >> 32 & 1, undefined >> 32 & 1, value.origin, value.is_unknown};
    return (struct value){(uint32_t)bits, (uint32_t)undefined, value.origin, value.is_unknown};
}

HOT struct value rotated_through_carry(struct value value, struct value *carry)
{
    struct value in = carry_flag(), out = shifted(value, LSR, 1, carry);
    return derived(&out, &in, out.bits | in.bits << 31, out.undefined | in.undefined << 31);
}

/* ---- Flags */

/* A carry whose bits are KEPT leaves that flag alone. */
#define KEPT 2U

HOT void set_logical_flags(const struct value *result, const struct value *carry)
{
    struct flags *flags = &cpu.flags;
    uint32_t kept = carry->bits == KEPT ? FLAG_V | FLAG_C : FLAG_V;
    flags->bits = (flags->bits & kept) | (result->bits >> 31) * FLAG_N | !result->bits * FLAG_Z |
                  (carry->bits & 1) * FLAG_C;
    flags->unknown = (flags->unknown & kept) | result->is_unknown * (FLAG_N | FLAG_Z) |
                     carry->is_unknown * FLAG_C;
    if (likely(!(flags->undefined | result->undefined | carry->undefined)))
        return;
    uint32_t pairs = flags->undefined & (kept & FLAG_C ? PAIR_VS | PAIR_CS : PAIR_VS);
    if (result->undefined && !sure_ones(result))
        pairs |= PAIR_EQ;
    pairs |= (result->undefined >> 31) * PAIR_MI | carry->undefined * PAIR_CS;
    flags->undefined = pairs;
    if (result->undefined || carry->undefined)
        flags->origin = result->undefined ? result->origin : carry->origin;
}

/* ---- Addition */

struct interval {
    int64_t least, most;
};

static struct interval interval_of(const struct value *value, bool is_signed)
{
    uint32_t sign = is_signed ? 1U << 31 : 0, biased = value->bits ^ sign;
    return (struct interval){(int64_t)(biased & ~value->undefined) - sign,
                             (int64_t)(biased | value->undefined) - sign};
}

static struct interval sum_of(const struct value *a, const struct value *b,
                              const struct value *carry, bool is_signed)
{
    struct interval x = interval_of(a, is_signed), y = interval_of(b, is_signed);
    struct interval z = interval_of(carry, false);
    return (struct interval){x.least + y.least + z.least, x.most + y.most + z.most};
}

static bool straddles(struct interval interval, int64_t bound)
{
    return interval.least < bound && interval.most >= bound;
}

/* A bit of a sum is undefined if it is so in an operand, or if a carry into it could go both ways.
 * A condition is, if the least and the greatest possible sum fall on different sides of it. */
__attribute__((noinline)) static uint32_t add_undefined(const struct value *a,
                                                        const struct value *b,
                                                        const struct value *carry,
                                                        struct value *sum)
{
    if (!a->undefined && !b->undefined)
        sum->origin = carry->origin;
    sum->undefined = a->undefined | b->undefined | carry->undefined;
    if (sum->is_unknown)
        return a->undefined == ALL_BITS || b->undefined == ALL_BITS ? ALL_PAIRS : 0;
    struct interval plain = sum_of(a, b, carry, false), with_sign = sum_of(a, b, carry, true);
    uint32_t surely_different = ~(a->bits ^ b->bits) & ~sum->undefined;
    sum->undefined |= (uint32_t)(plain.least ^ plain.most);
    bool is_comparison = carry->bits && !carry->undefined;
    bool is_not_zero = sure_ones(sum) || (is_comparison && surely_different) ||
                       (plain.least > 0 && plain.most < 1LL << 32) || plain.least > 1LL << 32;
    return !is_not_zero * PAIR_EQ | straddles(plain, 1LL << 32) * PAIR_CS |
           (sum->undefined >> 31) * PAIR_MI |
           (straddles(with_sign, INT32_MIN) || straddles(with_sign, 1LL << 31)) * PAIR_VS |
           straddles(plain, (1LL << 32) + 1) * PAIR_HI | straddles(with_sign, 0) * PAIR_GE |
           straddles(with_sign, 1) * PAIR_GT;
}

HOT struct value add(struct value a, struct value b, struct value carry, bool sets_flags)
{
    uint64_t wide = (uint64_t)a.bits + b.bits + carry.bits;
    struct value sum = derived(&a, &b, (uint32_t)wide, 0);
    sum.is_unknown |= carry.is_unknown;
    uint32_t pairs = 0;
    if (unlikely(a.undefined | b.undefined | carry.undefined)) {
        struct value copies[] = {a, b, carry,
                                 sum}; /* so that the originals can stay in registers */
        pairs = add_undefined(&copies[0], &copies[1], &copies[2], &copies[3]);
        sum = copies[3];
    }
    if (sets_flags) {
        uint32_t overflow = (~(a.bits ^ b.bits) & (a.bits ^ sum.bits)) >> 31;
        cpu.flags = (struct flags){(sum.bits >> 31) * FLAG_N | !sum.bits * FLAG_Z |
                                       (uint32_t)(wide >> 32) * FLAG_C | overflow * FLAG_V,
                                   sum.is_unknown * ALL_FLAGS, pairs, sum.origin};
    }
    return sum;
}

/* ---- The instructions with a flexible second operand */

HOT struct value and_of(struct value a, struct value b)
{
    uint32_t undefined = a.undefined | b.undefined;
    return derived(&a, &b, a.bits & b.bits,
                   undefined ? undefined & ~sure_zeros(&a) & ~sure_zeros(&b) : 0);
}

HOT struct value or_of(struct value a, struct value b)
{
    return inverted(and_of(inverted(a), inverted(b)));
}

HOT struct value data_processing(const struct instruction *instruction, bool sets_flags)
{
    struct value a = cpu.r[instruction->n], b = cpu.r[instruction->m], carry = constant(KEPT);
    enum operation operation = instruction->operation;
    if (instruction->traits & HAS_IMMEDIATE) {
        b = constant(instruction->immediate);
        if (instruction->traits & IMMEDIATE_CARRIES)
            carry = constant(b.bits >> 31);
    } else if (instruction->amount) {
        b = shifted(b, instruction->shift, instruction->amount, &carry);
    } else if (instruction->shift == RRX) {
        b = rotated_through_carry(b, &carry);
    } else if (instruction->n == instruction->m &&
               (operation == OP_EOR || operation == OP_SUB || operation == OP_SBC)) {
        a = b = constant(0); /* what the register holds cancels out */
    }

    struct value result;
    switch (operation) {
    case OP_ADD:
        return add(a, b, constant(0), sets_flags);
    case OP_ADC:
        return add(a, b, carry_flag(), sets_flags);
    case OP_SUB:
        return add(a, inverted(b), constant(1), sets_flags);
    case OP_SBC:
        return add(a, inverted(b), carry_flag(), sets_flags);
    case OP_RSB:
        return add(inverted(a), b, constant(1), sets_flags);
    case OP_AND:
    case OP_BIC:
        result = and_of(a, operation == OP_BIC ? inverted(b) : b);
        break;
    case OP_ORR:
    case OP_ORN:
        result = or_of(a, operation == OP_ORN ? inverted(b) : b);
        break;
    case OP_EOR:
        result = derived(&a, &b, a.bits ^ b.bits, a.undefined | b.undefined);
        break;
    default:
        result = b;
    }
    if (sets_flags)
        set_logical_flags(&result, &carry);
    return result;
}

/* ---- The others */

static struct value shift_by_register(const struct instruction *instruction, struct value *carry)
{
    struct value value = cpu.r[instruction->n], amount = cpu.r[instruction->m];
    amount.undefined &= 0xFF;
    if (amount.is_unknown) {
        *carry = UNKNOWN;
        return derived(&value, &amount, 0, all_if(amount.undefined));
    }
    bool is_zero = sure_zeros(&value) == ALL_BITS;
    if (amount.bits & 0xFF)
        value = shifted(value, instruction->shift, amount.bits & 0xFF, carry);
    return derived(&value, &amount, value.bits,
                   value.undefined | all_if(amount.undefined && !is_zero));
}

static struct value field_of(struct value value, unsigned lowest, unsigned width, bool is_signed)
{
    struct value ignored;
    if (lowest + width < 32)
        value = shifted(value, LSL, 32 - lowest - width, &ignored);
    return width < 32 ? shifted(value, is_signed ? ASR : LSR, 32 - width, &ignored) : value;
}

static struct value blend(struct value mask, struct value ones, struct value zeros)
{
    return or_of(and_of(ones, mask), and_of(zeros, inverted(mask)));
}

static struct value extend(const struct instruction *instruction)
{
    struct value value = cpu.r[instruction->m], ignored;
    if (instruction->amount)
        value = shifted(value, ROR, instruction->amount, &ignored);
    value = field_of(value, 0, 8U * instruction->size, instruction->traits & SIGNED);
    return instruction->n == ZERO ? value : add(cpu.r[instruction->n], value, constant(0), false);
}

static struct value insert(struct value into, struct value field, unsigned lowest, unsigned highest)
{
    field.bits <<= lowest;
    field.undefined <<= lowest;
    return blend(constant(ALL_BITS << lowest & ALL_BITS >> (31 - highest)), field, into);
}

/* An undefined bit spoils the bits above it, moved up by the other factor's trailing zeros. */
static uint32_t spoiled_by(const struct value *factor, const struct value *other)
{
    uint32_t may_be_one = ~sure_zeros(other);
    return -((factor->undefined & -factor->undefined) * (may_be_one & -may_be_one));
}

static struct value multiply(const struct value *a, const struct value *b)
{
    return derived(a, b, a->bits * b->bits, spoiled_by(a, b) | spoiled_by(b, a));
}

static struct value multiply_long(const struct instruction *instruction)
{
    const struct value *a = &cpu.r[instruction->n], *b = &cpu.r[instruction->m];
    uint64_t product = instruction->traits & SIGNED
                           ? (uint64_t)((int64_t)(int32_t)a->bits * (int32_t)b->bits)
                           : (uint64_t)a->bits * b->bits;
    struct value low = multiply(a, b);
    struct value high = derived(a, b, (uint32_t)(product >> 32), all_if(low.undefined));
    if (instruction->operation == OP_MLAL) {
        uint32_t before = low.bits;
        low = add(low, cpu.r[instruction->d], constant(0), false);
        struct value carry = {low.bits < before, low.undefined >> 31, low.origin, low.is_unknown};
        high = add(high, cpu.r[instruction->a], carry, false);
    }
    cpu.r[instruction->a] = high;
    return low;
}

static struct value divide(const struct value *a, const struct value *b, bool is_signed)
{
    int64_t dividend = is_signed ? (int32_t)a->bits : (int64_t)a->bits;
    int64_t divisor = is_signed ? (int32_t)b->bits : (int64_t)b->bits;
    if (b->undefined && !b->bits) /* it traps */
        findings_use(USE_BRANCH, b->origin);
    return derived(a, b, divisor ? (uint32_t)(dividend / divisor) : 0,
                   all_if(a->undefined | b->undefined));
}

static struct value count_leading_zeros(struct value value)
{
    bool is_decided = sure_ones(&value) >= value.undefined;
    value.bits = value.bits ? (uint32_t)__builtin_clz(value.bits) : 32;
    value.undefined = is_decided ? 0 : 0x3F;
    return value;
}

static uint32_t reverse_bits(uint32_t bits, enum operation operation)
{
    uint32_t bytes = __builtin_bswap32(bits);
    if (operation == OP_REV16)
        return bytes >> 16 | bytes << 16;
    if (operation == OP_REVSH)
        return (uint32_t)((int32_t)bytes >> 16);
    if (operation == OP_REV)
        return bytes;
    bytes = (bytes & 0x0F0F0F0F) << 4 | (bytes >> 4 & 0x0F0F0F0F);
    bytes = (bytes & 0x33333333) << 2 | (bytes >> 2 & 0x33333333);
    return (bytes & 0x55555555) << 1 | (bytes >> 1 & 0x55555555);
}

static struct value add_bytes(const struct value *a, const struct value *b)
{
    struct value sums = constant(0), carries = constant(0);
    for (unsigned bit = 0; bit < 32; bit += 8) {
        struct value sum =
            add(field_of(*a, bit, 8, false), field_of(*b, bit, 8, false), constant(0), false);
        sums = insert(sums, sum, bit, bit + 7);
        carries = insert(carries, field_of(sum, 8, 1, true), bit, bit + 7);
    }
    cpu.r[BYTE_FLAGS] = carries;
    return sums;
}

static struct value select_by_condition(const struct instruction *instruction)
{
    struct value other = cpu.r[instruction->m], first = cpu.r[instruction->n];
    other = add(instruction->shift & 2 ? inverted(other) : other, constant(0),
                constant(instruction->shift & 1), false);
    enum verdict verdict = control_test(instruction->condition);
    struct value result = verdict == PASSES ? first : other;
    if (verdict == CANNOT_TELL)
        result = (struct value){0, first.undefined & other.undefined, first.origin, true};
    if (control_is_undefined(instruction->condition)) {
        result.undefined |= first.bits ^ other.bits;
        result.origin = cpu.flags.origin;
    }
    return result;
}

/* A result that is not computed is wholly undefined if any bit that went into it is. */
static struct value floating_point(const struct instruction *instruction)
{
    struct value result = UNKNOWN;
    const uint8_t sources[] = {instruction->n, instruction->m, instruction->a};
    for (unsigned i = 0; i < 3U * instruction->source_size; i++) {
        const struct value *source = &cpu.r[sources[i % 3] + i / 3];
        result = derived(&result, source, 0, all_if(result.undefined | source->undefined));
    }
    cpu.r[instruction->d + instruction->size - 1] = result;
    return result;
}

static struct value rearrange(const struct instruction *instruction, const struct value *n,
                              const struct value *m)
{
    switch (instruction->operation) {
    case OP_CLZ:
        return count_leading_zeros(*m);
    case OP_UADD8:
        return add_bytes(n, m);
    case OP_SEL:
        return blend(cpu.r[BYTE_FLAGS], *n, *m);
    case OP_CSEL:
        return select_by_condition(instruction);
    default:
        return derived(m, m, reverse_bits(m->bits, instruction->operation),
                       reverse_bits(m->undefined, instruction->operation));
    }
}

__attribute__((noinline)) static bool run_rare(const struct instruction *instruction,
                                               bool sets_flags)
{
    const struct value *n = &cpu.r[instruction->n], *m = &cpu.r[instruction->m];
    enum operation operation = instruction->operation;
    bool is_signed = instruction->traits & SIGNED;
    struct value result = *m, carry = constant(KEPT);
    switch (operation) {
    case OP_SHIFT:
        result = shift_by_register(instruction, &carry);
        break;
    case OP_MOVT:
        result = insert(cpu.r[instruction->d], constant(instruction->immediate), 16, 31);
        break;
    case OP_EXTEND:
        result = extend(instruction);
        break;
    case OP_EXTRACT:
        result = field_of(*n, instruction->amount, instruction->immediate + 1, is_signed);
        break;
    case OP_INSERT:
        result = insert(cpu.r[instruction->d], *n, instruction->amount, instruction->immediate);
        break;
    case OP_MLA:
        result = add(cpu.r[instruction->a], multiply(n, m), constant(0), false);
        break;
    case OP_MLS:
        result = add(cpu.r[instruction->a], inverted(multiply(n, m)), constant(1), false);
        break;
    case OP_MULL:
    case OP_MLAL:
        result = multiply_long(instruction);
        break;
    case OP_DIV:
        result = divide(n, m, is_signed);
        break;
    case OP_CLZ ... OP_CSEL:
        result = rearrange(instruction, n, m);
        break;
    case OP_COPY:
        cpu.r[instruction->a] = *n;
        break;
    case OP_FLOAT:
        result = floating_point(instruction);
        break;
    case OP_OPAQUE: /* these may use only half of an operand */
        result = derived(n, m, 0, all_if(n->undefined == ALL_BITS || m->undefined == ALL_BITS));
        result.is_unknown = true;
        break;
    case OP_FORGET:
        result = cpu.r[instruction->a] = UNKNOWN;
        break;
    default:
        return false;
    }
    if (sets_flags)
        set_logical_flags(&result, &carry);
    processor_write(instruction->d, result);
    return true;
}

bool arithmetic_run(const struct instruction *instruction, bool sets_flags)
{
    if (instruction->operation < OP_AND || instruction->operation > OP_MOV)
        return run_rare(instruction, sets_flags);
    processor_write(instruction->d, data_processing(instruction, sets_flags));
    return true;
}
