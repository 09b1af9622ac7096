/* The QEMU plugin's parts, with this file in QEMU's place. */
#include "harness.h"
#include "monitor/host/plugin/calls.h"
#include "monitor/host/plugin/findings.h"
#include "monitor/host/plugin/follow.h"
#include "monitor/host/plugin/mirror.h"
#include "monitor/host/plugin/processor.h"

enum {
    RAM = 0x20000000,
    CODE = 0x1000,
};

static unsigned mismatches, interruptions;

void follow_mismatched(uint32_t address)
{
    (void)address;
    mismatches++;
}

void findings_interrupt_target(void)
{
    interruptions++;
}

static void start(void)
{
    static uint8_t ram[4096];
    mirror.banks[0] = (struct bank){RAM, sizeof ram, ram};
    follow_reset();
    findings_start_run();
    cpu.layout.program = (struct emulator_range){CODE, 2 * CODE};
}

static struct code_block *enter(uint32_t address, uint32_t first, uint32_t second)
{
    static _Alignas(8) char room[2][sizeof(struct code_block) + 2 * sizeof(struct instruction)];
    static unsigned turn;
    struct code_block *block = (struct code_block *)room[turn++ % 2];
    block->count = 2;
    block->instructions[0] = decode(address, first);
    block->instructions[1] = decode(address + block->instructions[0].length, second);
    follow_block(block);
    return block;
}

/* The encodings are those of GNU as. */
TEST(the_decoder_reads_fields_targets_and_lists)
{
    struct instruction add = decode(CODE, 0xEB110382); /* adds.w r3, r1, r2, lsl #2 */
    EXPECT(add.operation == OP_ADD && add.d == 3 && add.n == 1 && add.m == 2 && add.amount == 2);
    EXPECT(add.length == 4 && add.traits == SETS_FLAGS);
    EXPECT(decode(CODE, 0xF04F22E0).immediate == 0xE000E000); /* mov.w r2, #0xe000e000 */
    EXPECT(decode(0x2F74, 0xF000F856).immediate == 0x3024);   /* bl */
    EXPECT(decode(CODE, 0xE7FE).immediate == CODE);           /* b . */
    struct instruction push = decode(CODE, 0xB508);           /* push {r3, lr} */
    EXPECT(push.operation == OP_STORE_LIST && push.list == 0x4008 && push.immediate == -8U);
    EXPECT(decode(CODE, 0xED2D8B02).list == 3ULL << (S0 + 16)); /* vpush {d8} */
    EXPECT(decode(CODE, 0xEF220840).operation == OP_UNKNOWN);   /* vadd.i32, of MVE */
}

static uint32_t any_bits(void)
{
    return (below(1 << 16) << 16 | below(1 << 16)) >> below(32) << below(32);
}

static struct processor after(uint32_t code, struct value a, struct value b)
{
    struct instruction instruction = decode(CODE, code);
    cpu.r[1] = a;
    cpu.r[2] = b;
    cpu.flags = (struct flags){0};
    EXPECT(arithmetic_run(&instruction, instruction.traits & SETS_FLAGS));
    return cpu;
}

TEST(what_the_model_calls_defined_does_not_depend_on_undefined_bits)
{
    /* r0 from r1 and r2: ands, bics, orrs, eors, adds, subs, rsbs, lsl, mul, udiv, clz, uadd8 */
    static const uint32_t codes[] = {0xEA110002, 0xEA310002, 0xEA510002, 0xEA910002,
                                     0xEB110002, 0xEBB10002, 0xEBD10002, 0xFA01F002,
                                     0xFB01F002, 0xFBB1F0F2, 0xFAB2F082, 0xFA81F042};
    start();
    unsigned partly_defined = 0;
    for (unsigned round = 0; round < 60000; round++) {
        uint32_t code = codes[round % COUNT(codes)];
        struct value a = {any_bits(), any_bits()}, b = {any_bits(), below(2) ? any_bits() : 0};
        struct processor model = after(code, a, b);
        unsigned passing = 0;
        for (unsigned pair = 0; pair < 7; pair++)
            passing |= control_test(2 * pair) << pair;
        (void)after(code, constant(a.bits ^ (a.undefined & any_bits())),
                    constant(b.bits ^ (b.undefined & any_bits())));
        EXPECT(!((model.r[0].bits ^ cpu.r[0].bits) & ~model.r[0].undefined));
        bool is_sum = code >> 24 == 0xEB;
        for (unsigned pair = 0; pair < (is_sum ? 7 : 3); pair++)
            EXPECT(model.flags.undefined >> pair & 1 ||
                   (passing >> pair & 1) == control_test(2 * pair));
        partly_defined += model.r[0].undefined && model.r[0].undefined != ALL_BITS;
    }
    EXPECT(partly_defined > 20000);
}

TEST(the_mirror_keeps_bytes_apart_and_names_a_locals_place)
{
    start();
    mirror_undefine(RAM + 8, 8, (struct origin){CODE, (RAM + 32) & DETAIL_MASK, ORIGIN_FRAME});
    mirror_store(RAM + 8, 1, &(struct value){0});
    struct value word = mirror_load(RAM + 8, 4);
    EXPECT(word.undefined == 0xFFFFFF00 && word.origin.kind == ORIGIN_LOCAL &&
           word.origin.detail == 23);
    EXPECT(mirror_load(RAM + 14, 4).undefined == 0xFFFF);
    EXPECT(mirror_load(0x40000000, 4).is_unknown && mirror_load(RAM + 4094, 4).is_unknown);
}

TEST(recursion_makes_no_new_call_stacks)
{
    start();
    uint32_t inner = calls_enter(calls_enter(NO_CALL, CODE + 1), CODE + 5);
    EXPECT(calls_enter(calls_enter(inner, 0x9001), CODE + 5) == inner);
    struct emulator_stack stack = calls_frames(calls_enter(inner, 0x9001), cpu.layout.program);
    EXPECT(stack.frames[0] == CODE + 5 && stack.frames[1] == CODE + 1 && !stack.frames[2]);
}

/* cmp r0, #0; beq .+12 */
static void branch_on_unset_zero(uint32_t arrival)
{
    start();
    enter(CODE, 0x2800, 0xD004);
    cpu.r[0] = (struct value){0, ALL_BITS};
    enter(arrival, 0xBF00, 0xBF00);
}

TEST(a_use_is_reported_once_qemu_has_confirmed_the_model)
{
    branch_on_unset_zero(CODE + 14);
    struct emulator_finding finding = findings_take();
    EXPECT(interruptions == 1 && !mismatches);
    EXPECT(finding.use == USE_BRANCH && finding.used.frames[0] == CODE + 5);
}

TEST(nothing_is_reported_from_a_state_in_doubt)
{
    branch_on_unset_zero(CODE + 4);
    EXPECT(mismatches == 1 && !interruptions && !findings_take().use && !cpu.r[0].undefined);
}

TEST(after_a_wrong_address_the_model_finds_its_feet)
{
    start();
    mirror_undefine(RAM, 64, (struct origin){0});
    struct code_block *block = enter(CODE, 0x6808, 0x6848); /* ldr r0, [r1]; ldr r0, [r1, #4] */
    cpu.r[1] = constant(RAM);
    follow_access(block->instructions, RAM + 8);
    follow_access(block->instructions + 1, RAM + 12);
    EXPECT(mismatches == 1 && cpu.r[1].bits == RAM + 8 && !cpu.r[1].is_unknown &&
           !cpu.r[0].undefined);
}
