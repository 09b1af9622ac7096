/* The model of the processor. It runs each instruction just after QEMU has. */
#pragma once

#include "monitor/host/plugin/instruction.h"
#include "monitor/host/plugin/value.h"

enum {
    FLAG_V = 1,
    FLAG_C = 2,
    FLAG_Z = 4,
    FLAG_N = 8,
    ALL_FLAGS = 15,

    /* A bit for each pair of opposite conditions. A comparison can be decided though some of
     * its flags are not, so definedness is kept for these. */
    PAIR_EQ = 1 << 0,
    PAIR_CS = 1 << 1,
    PAIR_MI = 1 << 2,
    PAIR_VS = 1 << 3,
    PAIR_HI = 1 << 4,
    PAIR_GE = 1 << 5,
    PAIR_GT = 1 << 6,
    ALL_PAIRS = 127,
};

struct flags {
    uint32_t bits;      /* FLAG_ */
    uint32_t unknown;   /* FLAG_ */
    uint32_t undefined; /* PAIR_ */
    struct origin origin;
};

extern struct processor {
    struct value r[REGISTERS]; /* while an instruction runs, the pc is its address plus 4 */
    struct flags flags;
    uint32_t it;           /* the state of an IT block: its condition, and its mask */
    struct value next_pc;  /* where execution should go on */
    uint32_t other_pc;     /* or there, if a branch was on an unknown register */
    struct value other_sp; /* the one that is not in use */
    bool on_process_stack, in_handler, has_fpu_state;

    uint32_t call;         /* the call stack; see calls.h */
    uint32_t frame_top;    /* the stack pointer when the running function was called */
    struct origin tainted; /* of an undefined value that library arithmetic has decided by */
    struct emulator_layout layout;
} cpu;

static inline uint32_t processor_address(void)
{
    return cpu.r[PC].bits - 4;
}

/* The origin of a local that the running instruction makes room for. */
static inline struct origin processor_frame(void)
{
    return (struct origin){processor_address(), cpu.frame_top & DETAIL_MASK, ORIGIN_FRAME};
}

/* The origin of an address that will return to the running function. */
static inline struct origin processor_return(void)
{
    return (struct origin){cpu.call, cpu.frame_top & DETAIL_MASK, ORIGIN_RETURN_ADDRESS};
}

static inline struct value as_stack_pointer(struct value value)
{
    return (struct value){
        value.bits & ~3U, 0, {value.bits, 0, ORIGIN_STACK_POINTER}, value.is_unknown};
}

/* ---- arithmetic.c */

/* Runs an instruction that computes a value. Returns false if it is of another kind. */
bool arithmetic_run(const struct instruction *instruction, bool sets_flags);

/* ---- transfer.c */

/* The lowest address that a load or a store will touch. */
struct value transfer_address(const struct instruction *instruction);

/* Runs one whose first access QEMU has made at `address`. False if the model disagrees. */
bool transfer_run(const struct instruction *instruction, uint32_t address);

/* ---- control.c */

enum verdict {
    FAILS,
    PASSES,
    CANNOT_TELL,
};

enum verdict control_test(unsigned condition);

static inline bool control_is_undefined(unsigned condition)
{
    return cpu.flags.undefined >> condition / 2 & 1;
}

/* Runs a branch, or an instruction of the system. Returns false if it is of another kind. */
bool control_run(struct instruction *instruction);

/* Writes the pc or the stack pointer, which both have consequences. */
void control_jump(struct value target);
void control_move_stack(struct value sp);

static inline void processor_write(unsigned number, struct value value)
{
    if (unlikely(number == SP))
        control_move_stack(value);
    else if (unlikely(number == PC))
        control_jump(value);
    else
        cpu.r[number] = value;
}

/* ---- exceptions.c */

/* Whether there is an exception frame below the stack pointer, for code stopped at `pc`. */
bool exception_interrupted(uint32_t pc);

/* Follows the entry that made such a frame, and a return by way of `code`. */
void exception_enter(void);
void exception_return(uint32_t code);

void exception_select_stack(bool process_stack);
