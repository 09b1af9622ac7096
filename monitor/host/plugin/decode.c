/* The decoder: a table of bit patterns. The first row that matches an instruction describes it.
 *
 * In a pattern, 0 and 1 must match, and a letter gathers the bits of a field:
 *
 *     d n m a  registers      b  both d and n    i j k  immediates    r  a list of registers
 *     t s      shift, amount  c  condition       z  size              g  signed
 *     S  sets flags           L  loads           P U W  indexed, upwards, writes back
 *     D N M    the fifth bit of an FPU register  w  double precision  o  opcode    x  ignored */
#include <stddef.h>

#include "monitor/host/plugin/instruction.h"

struct fields {
    uint32_t value[128];
    uint8_t width[128];
};

#define FIELD(letter) (fields->value[letter])
#define HAS(letter)   (fields->width[letter] != 0)

/* Does what the fields alone do not say. */
#define FORM(name)                                                                                 \
    static void name(struct instruction *out, __attribute__((unused)) const struct fields *fields)

static uint32_t sign_extend(uint32_t value, unsigned width)
{
    return (value ^ 1U << (width - 1)) - (1U << (width - 1));
}

/* ---- Data */

FORM(from_sp)
{
    out->n = SP;
}

FORM(adjusts_sp)
{
    out->d = out->n = SP;
}

/* An address that is relative to the pc becomes a constant. */
FORM(from_pc)
{
    out->n = ZERO;
    out->immediate += (out->address + 4) & ~3U;
}

FORM(wide_add)
{
    if (FIELD('o'))
        out->immediate = -out->immediate;
    if (out->n == PC)
        from_pc(out, fields);
}

FORM(shifted)
{
    if (!out->amount && out->shift == ROR)
        out->shift = RRX;
    else if (!out->amount && out->shift != LSL)
        out->amount = 32;
}

FORM(narrow_shift)
{
    static const uint8_t shifts[] = {[2] = LSL, [3] = LSR, [4] = ASR, [7] = ROR};
    out->shift = shifts[FIELD('o')];
}

FORM(negation)
{
    out->traits |= HAS_IMMEDIATE;
}

/* A pc in either place turns one instruction into another: ORR into MOV, or SUBS into CMP. */
FORM(wide_data)
{
    static const uint8_t operations[16] = {OP_AND, OP_BIC,          OP_ORR,       OP_ORN,
                                           OP_EOR, [6] = OP_FORGET, [8] = OP_ADD, [10] = OP_ADC,
                                           OP_SBC, [13] = OP_SUB,   OP_RSB};
    out->operation = operations[FIELD('o')];
    if (out->d == PC)
        out->d = DISCARDED;
    if (out->n == PC && out->operation == OP_ORR)
        out->operation = OP_MOV;
    if (out->n == PC)
        out->n = ZERO;
    out->a = DISCARDED;
    shifted(out, fields);
}

FORM(modified_immediate)
{
    static const uint32_t repeats[] = {1, 0x00010001, 0x01000100, 0x01010101};
    uint32_t byte = FIELD('i') & 0xFF, rotation = FIELD('i') >> 7;
    wide_data(out, fields);
    out->immediate = rotation < 8 ? byte * repeats[rotation / 2] : (byte | 0x80) << (32 - rotation);
    if (rotation >= 8)
        out->traits |= IMMEDIATE_CARRIES;
}

FORM(halfword)
{
    out->immediate |= FIELD('j') << 12;
}

/* Where an operand is optional, the pc stands for none. */
FORM(pc_is_zero)
{
    out->n = out->n == PC ? ZERO : out->n;
    out->m = out->m == PC ? ZERO : out->m;
    out->a = out->a == PC ? ZERO : out->a;
}

FORM(extension)
{
    pc_is_zero(out, fields);
    out->amount *= 8;
    out->size = FIELD('o') ? 1 : 2;
    out->traits |= FIELD('u') ? 0 : SIGNED;
}

FORM(multiplication)
{
    out->traits |= FIELD('u') ? 0 : SIGNED;
}

FORM(one_result)
{
    out->a = DISCARDED;
}

FORM(sets_byte_flags)
{
    out->a = BYTE_FLAGS;
}

/* ---- Branches */

FORM(relative)
{
    out->immediate = out->address + 4 + sign_extend(FIELD('i') * 2, fields->width['i'] + 1U);
}

FORM(forwards)
{
    out->immediate = out->address + 4 + FIELD('i') * 4 / (HAS('j') ? 1 : 2) + FIELD('j') * 2;
}

FORM(backwards)
{
    out->immediate = out->address + 4 - FIELD('i') * 4 - FIELD('j') * 2;
}

FORM(wide_conditional)
{
    uint32_t top = FIELD('j') << 2 | (FIELD('k') & 1) << 1 | FIELD('k') >> 1;
    out->immediate = out->address + 4 + sign_extend(top << 18 | FIELD('i') << 1, 21);
}

FORM(far)
{
    uint32_t top = FIELD('j') ? 4 | FIELD('k') : FIELD('k') ^ 3;
    out->immediate = out->address + 4 + sign_extend(top << 22 | FIELD('i') << 1, 25);
}

FORM(starts_loop)
{
    out->d = LR;
}

/* ---- Loads and stores */

FORM(literal)
{
    out->operation = OP_LOAD;
    from_pc(out, fields);
}

FORM(signed_load)
{
    out->size = FIELD('o') ? 2 : 1;
}

FORM(from_base_or_pc)
{
    if (out->n == PC)
        from_pc(out, fields);
}

/* The list lies above its base, or, if it is INDEXED, below. */
FORM(list)
{
    uint32_t bytes = 4 * (uint32_t)__builtin_popcountll(out->list);
    out->immediate = out->traits & INDEXED ? -bytes : bytes;
    out->traits |= HAS_IMMEDIATE;
    if (out->operation == OP_LOAD_LIST && out->list >> out->n & 1)
        out->traits &= ~WRITES_BACK;
}

FORM(push_or_pop)
{
    out->n = SP;
    out->list |= FIELD('j') << (FIELD('L') ? PC : LR);
    out->traits |= FIELD('L') ? 0 : INDEXED;
    list(out, fields);
}

FORM(table)
{
    out->size = (uint8_t)(1 << out->amount);
}

/* ---- Floating point */

static uint8_t float_register(const struct fields *fields, int letter, bool is_double)
{
    uint32_t low = FIELD(letter), fifth = FIELD(letter - 'a' + 'A');
    return HAS(letter) ? (uint8_t)(S0 + low * 2 + (is_double ? 0 : fifth)) : ZERO;
}

static void float_operands(struct instruction *out, const struct fields *fields, bool to_double,
                           bool from_double)
{
    out->d = float_register(fields, 'd', to_double);
    out->n = float_register(fields, 'n', from_double);
    out->m = float_register(fields, 'm', from_double);
    out->size = 1 + to_double;
    out->source_size = 1 + from_double;
}

FORM(floating)
{
    float_operands(out, fields, FIELD('w'), FIELD('w'));
}

FORM(accumulating)
{
    floating(out, fields);
    out->a = out->d;
}

FORM(to_single)
{
    float_operands(out, fields, false, FIELD('w'));
}

FORM(from_single)
{
    float_operands(out, fields, FIELD('w'), false);
}

FORM(other_precision)
{
    float_operands(out, fields, !FIELD('w'), FIELD('w'));
}

FORM(comparing)
{
    floating(out, fields);
    out->n = out->d;
    out->d = FLOAT_FLAGS;
    out->size = 1;
}

FORM(to_float_flags)
{
    out->d = FLOAT_FLAGS;
    out->a = DISCARDED;
}

FORM(float_move)
{
    floating(out, fields);
    out->a = FIELD('w') ? out->d + 1 : DISCARDED;
    out->n = out->m + FIELD('w');
}

/* Between one or two core registers and as many of the FPU's. */
FORM(core_move)
{
    uint8_t first = (uint8_t)(float_register(fields, 'm', FIELD('w')) + FIELD('j'));
    uint8_t core = out->d, second = HAS('n') ? first + 1 : DISCARDED;
    uint8_t second_core = HAS('n') ? out->n : DISCARDED;
    out->d = FIELD('o') ? core : first;
    out->m = FIELD('o') ? first : core;
    out->a = FIELD('o') ? second_core : second;
    out->n = FIELD('o') ? second : second_core;
}

FORM(float_transfer)
{
    out->list = (FIELD('w') ? 3ULL : 1ULL) << float_register(fields, 'd', FIELD('w'));
    from_base_or_pc(out, fields);
}

FORM(float_list)
{
    unsigned words = FIELD('i') < 32 ? FIELD('i') : 32;
    out->list = ((1ULL << words) - 1) << float_register(fields, 'd', FIELD('w'));
}

/* ---- The table */

struct row {
    const char *pattern;
    enum operation operation; /* with an L field, the load; its store follows it */
    unsigned traits;
    void (*form)(struct instruction *, const struct fields *);
    unsigned size, scale; /* of an access, and of its immediate */
};

enum {
    NARROW = SETS_FLAGS_OUTSIDE_IT,
    FPU = USES_FPU,
};

/* clang-format off */
static const struct row rows[] = {
    {"0001100mmmnnnddd", OP_ADD, NARROW},
    {"0001101mmmnnnddd", OP_SUB, NARROW},
    {"0001110iiinnnddd", OP_ADD, NARROW},
    {"0001111iiinnnddd", OP_SUB, NARROW},
    {"000ttsssssmmmddd", OP_MOV, NARROW, shifted},
    {"00100dddiiiiiiii", OP_MOV, NARROW},
    {"00101nnniiiiiiii", OP_SUB, SETS_FLAGS},
    {"00110bbbiiiiiiii", OP_ADD, NARROW},
    {"00111bbbiiiiiiii", OP_SUB, NARROW},
    {"0100000000mmmbbb", OP_AND, NARROW},
    {"0100000001mmmbbb", OP_EOR, NARROW},
    {"0100000101mmmbbb", OP_ADC, NARROW},
    {"0100000110mmmbbb", OP_SBC, NARROW},
    {"0100000ooommmbbb", OP_SHIFT, NARROW, narrow_shift},
    {"0100001000mmmnnn", OP_AND, SETS_FLAGS},
    {"0100001001nnnddd", OP_RSB, NARROW, negation},
    {"0100001010mmmnnn", OP_SUB, SETS_FLAGS},
    {"0100001011mmmnnn", OP_ADD, SETS_FLAGS},
    {"0100001100mmmbbb", OP_ORR, NARROW},
    {"0100001101mmmbbb", OP_MLA, NARROW},
    {"0100001110mmmbbb", OP_BIC, NARROW},
    {"0100001111mmmddd", OP_ORN, NARROW},
    {"01000100bmmmmbbb", OP_ADD},
    {"01000101nmmmmnnn", OP_SUB, SETS_FLAGS},
    {"0100011011100100", OP_REQUEST},
    {"010001101mmmm111", OP_JUMP},
    {"01000110dmmmmddd", OP_MOV},
    {"010001110mmmm000", OP_JUMP},
    {"010001111mmmm000", OP_CALL_REGISTER},
    {"01001dddiiiiiiii", OP_LOAD, INDEXED, literal, 4, 4},
    {"0101o11mmmnnnddd", OP_LOAD, INDEXED | SIGNED, signed_load},
    {"0101L00mmmnnnddd", OP_LOAD, INDEXED, NULL, 4},
    {"0101L01mmmnnnddd", OP_LOAD, INDEXED, NULL, 2},
    {"0101L10mmmnnnddd", OP_LOAD, INDEXED, NULL, 1},
    {"0110Liiiiinnnddd", OP_LOAD, INDEXED, NULL, 4, 4},
    {"0111Liiiiinnnddd", OP_LOAD, INDEXED, NULL, 1},
    {"1000Liiiiinnnddd", OP_LOAD, INDEXED, NULL, 2, 2},
    {"1001Ldddiiiiiiii", OP_LOAD, INDEXED, from_sp, 4, 4},
    {"10100dddiiiiiiii", OP_MOV, 0, from_pc, 0, 4},
    {"10101dddiiiiiiii", OP_ADD, 0, from_sp, 0, 4},
    {"101100000iiiiiii", OP_ADD, 0, adjusts_sp, 0, 4},
    {"101100001iiiiiii", OP_SUB, 0, adjusts_sp, 0, 4},
    {"1011c0i1iiiiinnn", OP_CBZ, 0, forwards},
    {"10110010uommmddd", OP_EXTEND, 0, extension},
    {"1011L10jrrrrrrrr", OP_LOAD_LIST, WRITES_BACK, push_or_pop},
    {"10110110011x00xx", OP_NOTHING}, /* CPS */
    {"1011101000mmmddd", OP_REV},
    {"1011101001mmmddd", OP_REV16},
    {"1011101011mmmddd", OP_REVSH},
    {"10111110xxxxxxxx", OP_TRAP},
    {"10111111xxxx0000", OP_NOTHING},
    {"10111111iiiiiiii", OP_IT},
    {"1100Lnnnrrrrrrrr", OP_LOAD_LIST, WRITES_BACK, list},
    {"11011110xxxxxxxx", OP_TRAP},
    {"11011111xxxxxxxx", OP_NOTHING}, /* SVC: the exception comes after it */
    {"1101cccciiiiiiii", OP_BRANCH, 0, relative},
    {"11100iiiiiiiiiii", OP_BRANCH, 0, relative},

    {"1110100010WLnnnn" "rrrrrrrrrrrrrrrr", OP_LOAD_LIST, 0, list},
    {"1110100100WLnnnn" "rrrrrrrrrrrrrrrr", OP_LOAD_LIST, INDEXED, list},
    {"111010000100xxxx" "1111ddddxx000000", OP_FORGET, 0, one_result}, /* TT */
    {"111010000100nnnn" "ddddaaaaiiiiiiii", OP_STORE_EXCLUSIVE, INDEXED, NULL, 4, 4},
    {"111010000101nnnn" "dddd1111iiiiiiii", OP_LOAD, INDEXED, NULL, 4, 4},
    {"111010001101nnnn" "11110000000smmmm", OP_TABLE_BRANCH, INDEXED, table},
    {"111010001100nnnn" "dddd1111x1zzaaaa", OP_STORE_EXCLUSIVE},
    {"11101000110Lnnnn" "dddd1111xxzz1111", OP_LOAD}, /* exclusive, acquiring or releasing */
    {"1110100PU1WLnnnn" "ddddaaaaiiiiiiii", OP_LOAD_PAIR, 0, from_base_or_pc, 0, 4},
    {"111010100101nnnn" "10ttddddccccmmmm", OP_CSEL, 0, pc_is_zero},
    {"1110101ooooSnnnn" "0sssddddssttmmmm", OP_AND, 0, wide_data},
    {"11110i0ooooSnnnn" "0iiiddddiiiiiiii", OP_AND, 0, modified_immediate},
    {"11110i10o0o0nnnn" "0iiiddddiiiiiiii", OP_ADD, 0, wide_add},
    {"11110i100100jjjj" "0iiiddddiiiiiiii", OP_MOV, 0, halfword},
    {"11110i101100jjjj" "0iiiddddiiiiiiii", OP_MOVT, 0, halfword},
    {"111100110100nnnn" "0sssddddss0iiiii", OP_EXTRACT, SIGNED},
    {"111100111100nnnn" "0sssddddss0iiiii", OP_EXTRACT},
    {"111100110110nnnn" "0sssddddss0iiiii", OP_INSERT, 0, pc_is_zero},
    {"11110011x0x0nnnn" "0xxxddddxxxxxxxx", OP_OPAQUE}, /* saturation */
    {"11110011100xnnnn" "10x0xxxxiiiiiiii", OP_MSR},
    {"11110011101xxxxx" "10x0xxxxxxxxxxxx", OP_NOTHING}, /* hints and barriers */
    {"11110011111xxxxx" "10x0ddddiiiiiiii", OP_MRS},
    {"111101111111xxxx" "1010xxxxxxxxxxxx", OP_TRAP},
    {"11110jcccciiiiii" "10k0kiiiiiiiiiii", OP_BRANCH, 0, wide_conditional},
    {"11110jiiiiiiiiii" "10k1kiiiiiiiiiii", OP_BRANCH, 0, far},
    {"11110jiiiiiiiiii" "11k1kiiiiiiiiiii", OP_CALL, 0, far},
    {"111100000100mmmm" "1110000000000001", OP_MOV, 0, starts_loop},
    {"111100000100nnnn" "1100jiiiiiiiiii1", OP_WLS, 0, forwards},
    {"1111000000001111" "1100jiiiiiiiiii1", OP_LE, 0, backwards},
    {"1111000000101111" "1100jiiiiiiiiii1", OP_BRANCH, 0, backwards},
    {"1111100xx0x1xxxx" "1111xxxxxxxxxxxx", OP_NOTHING}, /* preloads */
    {"1111100gUzz11111" "ddddiiiiiiiiiiii", OP_LOAD, INDEXED, literal},
    {"1111100g1zzLnnnn" "ddddiiiiiiiiiiii", OP_LOAD, INDEXED},
    {"1111100g0zzLnnnn" "dddd1PUWiiiiiiii", OP_LOAD},
    {"1111100g0zzLnnnn" "dddd000000ssmmmm", OP_LOAD, INDEXED},
    {"111110100ttSnnnn" "1111dddd0000mmmm", OP_SHIFT},
    {"111110100o0unnnn" "1111dddd10ssmmmm", OP_EXTEND, 0, extension},
    {"11111010001xxxxx" "1111dddd10xxxxxx", OP_FORGET, 0, one_result},
    {"111110101000nnnn" "1111dddd0100mmmm", OP_UADD8},
    {"111110101xxxxxxx" "1111dddd0xxxxxxx", OP_FORGET, 0, sets_byte_flags},
    {"111110101000nnnn" "1111dddd10xxmmmm", OP_OPAQUE},
    {"111110101001xxxx" "1111dddd1000mmmm", OP_REV},
    {"111110101001xxxx" "1111dddd1001mmmm", OP_REV16},
    {"111110101001xxxx" "1111dddd1010mmmm", OP_RBIT},
    {"111110101001xxxx" "1111dddd1011mmmm", OP_REVSH},
    {"111110101010nnnn" "1111dddd1000mmmm", OP_SEL},
    {"111110101011xxxx" "1111dddd1000mmmm", OP_CLZ},
    {"111110110000nnnn" "aaaadddd0000mmmm", OP_MLA, 0, pc_is_zero},
    {"111110110000nnnn" "aaaadddd0001mmmm", OP_MLS},
    {"111110110xxxnnnn" "xxxxddddxxxxmmmm", OP_OPAQUE},
    {"1111101110u1nnnn" "1111dddd1111mmmm", OP_DIV, 0, multiplication},
    {"1111101110u0nnnn" "ddddaaaa0000mmmm", OP_MULL, 0, multiplication},
    {"1111101111u0nnnn" "ddddaaaa0000mmmm", OP_MLAL, 0, multiplication},
    {"111110111xxxxxxx" "ddddaaaaxxxxxxxx", OP_FORGET},

    {"11101100010onnnn" "dddd101w00M1mmmm", OP_COPY, FPU, core_move},
    {"11101110000ommmm" "dddd1010M0010000", OP_COPY, FPU, core_move},
    {"1110111000jommmm" "dddd101wM0010000", OP_COPY, FPU, core_move},
    {"111011101111xxxx" "dddd101000010000", OP_VMRS, FPU},
    {"111011101110xxxx" "xxxx101000010000", OP_FORGET, FPU, to_float_flags},
    {"11101101UD0Lnnnn" "dddd101wiiiiiiii", OP_LOAD_LIST, FPU | INDEXED, float_transfer, 0, 4},
    {"1110110PUDWLnnnn" "dddd101wiiiiiiii", OP_LOAD_LIST, FPU, float_list, 0, 4},
    {"111011101D11xxxx" "dddd101w0000xxxx", OP_FLOAT, FPU, floating}, /* a constant */
    {"111011101D110000" "dddd101w01M0mmmm", OP_COPY, FPU, float_move},
    {"111011101D110010" "dddd101wx1x0xxxx", OP_FLOAT, FPU, from_single}, /* half precision */
    {"111011101D110011" "dddd101wx1x0xxxx", OP_FLOAT, FPU, to_single},
    {"111011101D110100" "dddd101wx1M0mmmm", OP_FLOAT, FPU, comparing},
    {"111011101D110101" "dddd101wx1000000", OP_FLOAT, FPU, comparing},
    {"111011101D110111" "dddd101w11M0mmmm", OP_FLOAT, FPU, other_precision},
    {"111011101D111000" "dddd101wx1M0mmmm", OP_FLOAT, FPU, from_single},
    {"111011101D11110x" "dddd101wx1M0mmmm", OP_FLOAT, FPU, to_single},
    {"111011101D111x1x" "dddd101wx1x0xxxx", OP_FLOAT, FPU, accumulating}, /* fixed point */
    {"111011101D11xxxx" "dddd101wx1M0mmmm", OP_FLOAT, FPU, floating},
    {"111011100D1xnnnn" "dddd101wNxM0mmmm", OP_FLOAT, FPU, floating},
    {"111x11101D00nnnn" "dddd101wNxM0mmmm", OP_FLOAT, FPU, floating},
    {"11101110xDxxnnnn" "dddd101wNxM0mmmm", OP_FLOAT, FPU, accumulating},
    {"111111100Dxxxxxx" "dddd101wx0x0xxxx", OP_FLOAT, FPU, floating}, /* VSEL */
    {"111111101D1110xx" "dddd101w01M0mmmm", OP_FLOAT, FPU, floating},
    {"111111101D1111xx" "dddd101wx1M0mmmm", OP_FLOAT, FPU, to_single},
};
/* clang-format on */

enum {
    ROWS = sizeof rows / sizeof *rows
};

/* A halfword's upper bits are zeros, which no pattern of two halfwords starts with. */
static const struct row *find_row(uint32_t code)
{
    static struct {
        uint32_t mask, bits;
    } fixed[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        if (!fixed[i].mask) {
            fixed[i].mask = ~0U;
            for (const char *letter = rows[i].pattern; *letter; letter++) {
                fixed[i].mask = fixed[i].mask << 1 | (*letter == '0' || *letter == '1');
                fixed[i].bits = fixed[i].bits << 1 | (*letter == '1');
            }
        }
        if ((code & fixed[i].mask) == fixed[i].bits)
            return &rows[i];
    }
    return NULL;
}

static uint8_t register_of(const struct fields *fields, int letter, int or_letter, uint8_t absent)
{
    return (uint8_t)(HAS(letter) ? FIELD(letter) : HAS(or_letter) ? FIELD(or_letter) : absent);
}

static void take_fields(struct instruction *out, const struct row *row, const struct fields *fields)
{
    out->operation = (uint8_t)(row->operation + (HAS('L') && !FIELD('L')));
    out->d = register_of(fields, 'd', 'b', DISCARDED);
    out->n = register_of(fields, 'n', 'b', ZERO);
    out->m = register_of(fields, 'm', 'm', ZERO);
    out->a = register_of(fields, 'a', 'a', ZERO);
    out->condition = HAS('c') ? (uint8_t)FIELD('c') : ALWAYS;
    out->shift = (uint8_t)FIELD('t');
    out->amount = (uint8_t)FIELD('s');
    out->size = (uint8_t)(HAS('z') ? 1U << FIELD('z') : row->size);
    out->list = FIELD('r');
    out->immediate = FIELD('i') * (row->scale ? row->scale : 1);
    if (HAS('U') && !FIELD('U'))
        out->immediate = -out->immediate;
    out->traits =
        (uint8_t)(row->traits | FIELD('S') * SETS_FLAGS | FIELD('g') * SIGNED |
                  FIELD('P') * INDEXED | FIELD('W') * WRITES_BACK | HAS('i') * HAS_IMMEDIATE);
}

struct instruction decode(uint32_t address, uint32_t code)
{
    struct instruction out = {address, .length = code >> 16 ? 4 : 2, .condition = ALWAYS};
    const struct row *row = find_row(code);
    if (!row)
        return out;
    struct fields fields = {0};
    for (unsigned i = 0, bits = 8U * out.length; i < bits; i++) {
        uint8_t letter = (uint8_t)row->pattern[i];
        fields.value[letter] = fields.value[letter] << 1 | (code >> (bits - 1 - i) & 1);
        fields.width[letter]++;
    }
    take_fields(&out, row, &fields);
    if (row->form)
        row->form(&out, &fields);
    return out;
}
