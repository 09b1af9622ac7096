/* One Thumb instruction of Armv6-M to Armv8.1-M without MVE, in the form that the model runs. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    SP = 13,
    LR = 14,
    PC = 15,
    ZERO = 16,      /* this and the next always read as 0 */
    DISCARDED = 18, /* this and the next are never read */
    FLOAT_FLAGS = 20,
    BYTE_FLAGS = 21, /* APSR.GE, as a mask of whole bytes */
    S0 = 32,
    REGISTERS = 64,

    ALWAYS = 14,
};

#define FIRST_EXCEPTION_RETURN 0xFFFFFF00U

enum operation {
    OP_UNKNOWN,
    OP_NOTHING,

    /* d = n with a second operand: `immediate`, or m shifted by `amount`. */
    OP_AND,
    OP_BIC,
    OP_ORR,
    OP_ORN,
    OP_EOR,
    OP_ADD,
    OP_ADC,
    OP_SUB,
    OP_SBC,
    OP_RSB,
    OP_MOV,

    OP_SHIFT, /* n by m */
    OP_MOVT,
    OP_EXTEND,  /* n + `size` bytes of m, rotated by `amount` */
    OP_EXTRACT, /* `immediate` + 1 bits of n, from bit `amount` */
    OP_INSERT,  /* n into bits `amount` to `immediate` */
    OP_MLA,     /* a + n * m */
    OP_MLS,
    OP_MULL, /* into d and a */
    OP_MLAL,
    OP_DIV,
    OP_CLZ,
    OP_RBIT,
    OP_REV,
    OP_REV16,
    OP_REVSH,
    OP_UADD8,
    OP_SEL,
    OP_CSEL,
    OP_COPY,   /* m to d, and n to a */
    OP_FLOAT,  /* `size` words at d, from `source_size` words each at n, m and a; not computed */
    OP_OPAQUE, /* d from n and m; not computed */
    OP_FORGET, /* d and a become unknown, and defined */
    OP_VMRS,

    OP_IT,
    OP_BRANCH, /* to `immediate` */
    OP_CALL,
    OP_JUMP, /* to m */
    OP_CALL_REGISTER,
    OP_CBZ,
    OP_WLS,
    OP_LE,
    OP_MRS,
    OP_MSR,
    OP_TRAP,
    OP_REQUEST,

    /* From here on, each touches memory: at n, plus the second operand if it is INDEXED. */
    OP_LOAD,
    OP_STORE,
    OP_LOAD_PAIR, /* d and a */
    OP_STORE_PAIR,
    OP_LOAD_LIST,
    OP_STORE_LIST,
    OP_STORE_EXCLUSIVE, /* its status goes to a */
    OP_TABLE_BRANCH,
};

enum shift {
    LSL,
    LSR,
    ASR,
    ROR,
    RRX,
};

enum trait {
    SETS_FLAGS = 1 << 0,
    SETS_FLAGS_OUTSIDE_IT = 1 << 1,
    HAS_IMMEDIATE = 1 << 2,
    IMMEDIATE_CARRIES = 1 << 3, /* its top bit goes to the carry flag */
    SIGNED = 1 << 4,
    INDEXED = 1 << 5,
    WRITES_BACK = 1 << 6, /* `immediate` is added to n */
    USES_FPU = 1 << 7,
};

struct instruction {
    uint32_t address;
    uint32_t immediate;
    uint64_t list; /* a bit for each register */
    uint8_t length;
    uint8_t operation;
    uint8_t traits;
    uint8_t condition; /* its own, as in a branch; for CBZ, 1 if it is CBNZ */
    uint8_t d, n, m, a;
    uint8_t shift, amount;
    uint8_t size, source_size;
    uint32_t last_caller, last_call; /* spares a call instruction most look-ups */
};

static inline bool touches_memory(const struct instruction *instruction)
{
    return instruction->operation >= OP_LOAD;
}

/* `code` is a halfword; or two, with the first in its upper half. */
struct instruction decode(uint32_t address, uint32_t code);
