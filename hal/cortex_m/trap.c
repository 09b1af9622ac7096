/* Turns an exception into a call of core_trapped(). */
#include "hal/cortex_m/core.h"
#include "hal/cortex_m/registers.h"
#include "hal/emulator.h"
#include "hal/irq.h"
#include "hal/memory_map.h"

enum {
    EXCEPTION_HARD_FAULT = 3,
    EXCEPTION_USAGE_FAULT = 6,
    EXCEPTION_SYSTICK = 15,

    RETURN_TO_PROCESS_STACK = 1 << 2,
    RETURN_TO_THREAD = 1 << 3,
    RETURN_WITHOUT_FPU_STATE = 1 << 4,
    FPU_STATE_BYTES = 72,
    LARGEST_HANDLER_FRAME = 512,

    XPSR_EXCEPTION = 0x1FF,
    XPSR_PADDED = 1 << 9,
    XPSR_THUMB = 1 << 24,
};

#define FIRST_RETURN_CODE     0xFFFFFFA0U
#define RETURN_TO_MAIN_THREAD 0xFFFFFFF9U

/* What the core pushes when it takes an exception. */
struct frame {
    addr_t r0_to_r3[4], r12, lr, pc, xpsr;
};

/* What the handler pushes on the crash stack. The frame is filled in for the way out. */
struct entry {
    addr_t main_sp, process_sp, r8_to_r11[4], r4_to_r7[4], exception_return;
    addr_t padding;
    struct frame way_out;
};

static struct trap trap;

static void read_fault_status(void)
{
#if CORE_IS_MAINLINE
    static const struct {
        unsigned bits;
        enum trap_cause cause;
    } causes[] = {
        {0x00101010, TRAP_STACK},          {0x00008682, TRAP_BAD_ADDRESS},
        {0x00020101, TRAP_BAD_JUMP},       {0x01000000, TRAP_UNALIGNED},
        {0x02000000, TRAP_DIVIDE_BY_ZERO}, {0x00090000, TRAP_BAD_INSTRUCTION},
    };
    unsigned status = mmio_read(SCB_CFSR);
    for (size_t i = 0; i < COUNT(causes) && trap.cause == TRAP_FAULT; i++)
        if (status & causes[i].bits)
            trap.cause = causes[i].cause;
    trap.has_address = status & 0x8080;
    trap.address = mmio_read(status & 0x80 ? SCB_MMFAR : SCB_BFAR);
    mmio_write(SCB_CFSR, status);
#endif
}

/* Armv6-M has no fault status, but its few loads and stores are easy to read. */
static void read_faulting_instruction(void)
{
    const addr_t *r = trap.registers.r;
    if (CORE_IS_MAINLINE || trap.cause != TRAP_FAULT || !is_code(r[REG_PC]))
        return;
    unsigned code = *(const uint16_t *)pointer_to(r[REG_PC]), group = code >> 12;
    trap.is_write = !(code >> 11 & 1);
    if (group == 5) { /* register plus register */
        trap.size = "\4\2\1\1\4\2\1\2"[code >> 9 & 7];
        trap.is_write = (code >> 9 & 7) < 3;
        trap.address = r[code >> 3 & 7] + r[code >> 6 & 7];
    } else if (group >= 6 && group <= 8) { /* register plus constant */
        trap.size = "\4\1\2"[group - 6];
        trap.address = r[code >> 3 & 7] + (code >> 6 & 31) * trap.size;
    } else if (group == 12) { /* several registers */
        trap.size = 4;
        trap.address = r[code >> 8 & 7];
    } else {
        return;
    }
    trap.has_address = true;
    trap.cause = trap.address & (trap.size - 1) ? TRAP_UNALIGNED : TRAP_BAD_ADDRESS;
}

/* Returns the exception that the stopped code was itself handling, if any. */
static unsigned read_frame(addr_t sp, addr_t exception_return)
{
    addr_t *r = trap.registers.r;
    r[REG_SP] = sp + sizeof(struct frame);
    if (!(exception_return & RETURN_WITHOUT_FPU_STATE))
        r[REG_SP] += FPU_STATE_BYTES;
    if (trap.cause == TRAP_STACK || !could_be_stack(sp)) {
        trap.cause = TRAP_STACK;
        return exception_return & RETURN_TO_THREAD ? 0 : EXCEPTION_SYSTICK; /* any will do */
    }
    const struct frame *frame = pointer_to(sp);
    for (int i = 0; i < 4; i++)
        r[i] = frame->r0_to_r3[i];
    r[12] = frame->r12;
    r[REG_LR] = frame->lr;
    r[REG_PC] = frame->pc;
    if (frame->xpsr & XPSR_PADDED)
        r[REG_SP] += 4;
    return frame->xpsr & XPSR_EXCEPTION;
}

/* Firmware's own handler may have called ours. The first thing that it pushed was the code. */
static void step_out_of_handler(struct entry *entry)
{
    addr_t *r7 = &entry->r4_to_r7[3];
    for (addr_t slot = entry->main_sp; entry->exception_return < FIRST_RETURN_CODE; slot += 4) {
        if (slot - entry->main_sp > LARGEST_HANDLER_FRAME || slot == layout_stack().end) {
            entry->exception_return = RETURN_TO_MAIN_THREAD;
        } else if (WORD(slot) >= FIRST_RETURN_CODE && WORD(slot) % 4 < 2) {
            if (*r7 - entry->main_sp <= slot - entry->main_sp) /* its frame pointer */
                *r7 = WORD(slot - 4);
            entry->exception_return = WORD(slot);
            entry->main_sp = slot + 4;
        }
    }
}

/* Returns the exception-return code that leads to `entry->way_out`. */
__attribute__((used)) addr_t trap_decode(struct entry *entry)
{
    emulator_ignore();
    step_out_of_handler(entry);
    trap = (struct trap){.cause = TRAP_FAULT, .main_sp = entry->main_sp};
    if (irq_active() == EXCEPTION_SYSTICK)
        trap.cause = TRAP_COUNTDOWN;
    else if (irq_active() < EXCEPTION_HARD_FAULT || irq_active() > EXCEPTION_USAGE_FAULT)
        trap.cause = TRAP_NO_HANDLER;
    else
        read_fault_status();
    for (int i = 0; i < 4; i++) {
        trap.registers.r[4 + i] = entry->r4_to_r7[i];
        trap.registers.r[8 + i] = entry->r8_to_r11[i];
    }
    addr_t code = entry->exception_return;
    trap.on_main_stack = !(code & RETURN_TO_PROCESS_STACK);
    unsigned interrupted =
        read_frame(trap.on_main_stack ? entry->main_sp : entry->process_sp, code);
    read_faulting_instruction();
    if (!(code & RETURN_WITHOUT_FPU_STATE))
        mmio_update(FPU_FPCCR, 1, 0); /* forget the FPU state that was to be saved lazily */
    entry->way_out = (struct frame){
        .r0_to_r3 = {address_of(&trap)},
        .pc = (addr_t)(uintptr_t)core_trapped & ~1U,
        .xpsr = XPSR_THUMB | interrupted,
    };
    return (code | RETURN_WITHOUT_FPU_STATE) & ~(addr_t)RETURN_TO_PROCESS_STACK;
}

/* The stack pointer cannot be trusted, so nothing is pushed until it has been replaced. An Armv8-M
 * core, whose part number is not 0xC.., first has its stack limit cleared: MSR MSPLIM, r2. */
__attribute__((naked)) void cordon_fault_handler(void)
{
    __asm__(".syntax unified\n cpsid i\n mrs r0, msp\n mrs r1, psp\n"
            "ldr r2, =0xE000ED00\n ldrb r2, [r2, #1]\n lsrs r2, #4\n cmp r2, #0xC\n beq 1f\n"
            "movs r2, #0\n .inst.w 0xF382880A\n"
            "1: ldr r2, =cordon_crash_stack - 36\n mov sp, r2\n push {r4-r7, lr}\n"
            "mov r4, r8\n mov r5, r9\n mov r6, r10\n mov r7, r11\n push {r0, r1, r4-r7}\n"
            "mov r0, sp\n bl trap_decode\n add sp, #48\n bx r0\n .ltorg");
}

/* For handlers to jump to: calls the function in r0, and traps if that answers false. */
__attribute__((naked)) void serve_or_trap(void)
{
    __asm__(".syntax unified\n push {r0, lr}\n blx r0\n pop {r1, r2}\n mov lr, r2\n"
            "cmp r0, #0\n beq 1f\n bx lr\n"
            "1: ldr r0, =cordon_fault_handler\n bx r0\n .ltorg");
}
