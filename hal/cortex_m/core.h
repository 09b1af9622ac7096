/* The processor: its registers, its traps, and starting over on an empty stack. */
#pragma once

#include "hal/machine.h"

enum {
    REG_SP = 13,
    REG_LR = 14,
    REG_PC = 15,
};

struct registers {
    addr_t r[16];
};

/* Stores r4 to r11, sp and pc as they are in the caller, and zero in the others. */
void core_capture(struct registers *out);

/* The whole body of a naked function of one parameter: returns `callee(parameter, &registers)`,
 * with the registers as its own caller left them. C code may overwrite one before it looks. */
#define CORE_CALL_WITH_REGISTERS(callee)                                                           \
    __asm__(".syntax unified\n push {r0, lr}\n sub sp, #64\n mov r0, sp\n bl core_capture\n"       \
            "mov r1, sp\n ldr r0, [sp, #64]\n bl " #callee "\n add sp, #68\n pop {pc}")

static inline addr_t core_stack_pointer(void)
{
    addr_t sp;
    __asm__ volatile("mov %0, sp" : "=r"(sp));
    return sp;
}

static inline addr_t core_main_stack_pointer(void)
{
    addr_t sp;
    __asm__ volatile("mrs %0, msp" : "=r"(sp));
    return sp;
}

static inline addr_t core_process_stack_pointer(void)
{
    addr_t sp;
    __asm__ volatile("mrs %0, psp" : "=r"(sp));
    return sp;
}

/* Calls `function` on the main stack, with interrupts masked. It takes 16 bytes of the caller's. */
void core_call_on_main_stack(void *argument, void (*function)(void *argument));

/* The same, for good, on the stack whose top is `sp`. `function` must not return. */
_Noreturn void core_jump_to_stack(void *argument, void (*function)(void *argument), addr_t sp);

/* True in a task of a scheduler that uses the second stack pointer. */
static inline bool core_on_process_stack(void)
{
    unsigned control;
    __asm__ volatile("mrs %0, control" : "=r"(control));
    return control & 2;
}

enum trap_cause {
    TRAP_FAULT, /* nothing more is known */
    TRAP_BAD_ADDRESS,
    TRAP_BAD_JUMP,
    TRAP_BAD_INSTRUCTION,
    TRAP_UNALIGNED,
    TRAP_DIVIDE_BY_ZERO,
    TRAP_NO_HANDLER, /* an interrupt that nothing serves */
    TRAP_STACK,      /* the stack pointer left RAM; r0 to r3, lr and pc are lost */
    TRAP_COUNTDOWN,  /* see countdown.h */
};

struct trap {
    enum trap_cause cause;
    bool on_main_stack;
    bool has_address;
    bool is_write; /* this and the size are known on Armv6-M only */
    bytes_t size;
    addr_t address;
    addr_t main_sp; /* whichever stack was in use */
    struct registers registers;
};

/* An exception handler that stops the interrupted code for good. It leaves the exception, so
 * a second fault cannot lock the core, and calls core_trapped() on the crash stack with
 * interrupts masked. */
PUBLIC void cordon_fault_handler(void);

/* The layer above supplies these two. */
_Noreturn void core_trapped(const struct trap *trap);
PUBLIC _Noreturn void cordon_boot(void);

/* On a board, the layer above is offered each NMI before the program is. */
enum nmi_outcome {
    NMI_NOT_OURS,
    NMI_SERVED,
    NMI_STOPS, /* the interrupted code is to be trapped */
};
enum nmi_outcome core_serve_nmi(void);

/* Drops the stack up to `sp`, silences the program's interrupts, and calls `entry`. */
_Noreturn void core_start_over(addr_t sp, void (*entry)(void));

/* One bit that, unlike RAM, is certain to be clear after a reset. */
void core_set_boot_mark(void);
bool core_has_boot_mark(void);
