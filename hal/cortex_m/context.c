/* A switch is the PendSV exception. main() stays on the main stack, so while it is stopped,
 * handlers run below its saved registers. */
#include "hal/cortex_m/registers.h"
#include "hal/task.h"

/* What the handler saves, and above it the start of what the processor has saved. */
struct context {
    unsigned exception_return, r4_to_r11[8], padding;
#ifdef __ARM_FP
    unsigned s16_to_s31[16];
#endif
    unsigned r0_to_r3[4], r12, lr, pc, xpsr;
};

enum {
    RETURNS_TO_PROCESS_STACK = 1 << 2,
    HAS_NO_FLOATING_POINT = 1 << 4,
    USES_PROCESS_STACK = 1 << 1, /* in CONTROL */
    THUMB_STATE = 1 << 24,
    PEND_SWITCH = 1 << 28,
    SWITCH_COMES_LAST = 0xFF << 16, /* its priority */
};

#ifdef __ARM_FP
#define SAVED_BYTES       "104"
#define IF_IN_USE(action) "tst r3, #16\n it eq\n" action "eq r2, {s16-s31}\n"
#else
#define SAVED_BYTES "40"
#define IF_IN_USE(action)
#endif

/* clang-format off */
PUBLIC __attribute__((naked)) void PendSV_Handler(void)
{
    __asm__(".syntax unified\n cpsid i\n"
            /* Make room on whichever stack was in use. */
            "mov r3, lr\n mrs r0, psp\n lsls r1, r3, #29\n bmi 1f\n"
            "mov r0, sp\n sub sp, #" SAVED_BYTES "\n"
            "1: subs r0, #" SAVED_BYTES "\n"
            /* Save. */
            "mov r2, r0\n stmia r2!, {r3-r7}\n"
            "mov r4, r8\n mov r5, r9\n mov r6, r10\n mov r7, r11\n stmia r2!, {r4-r7}\n"
            IF_IN_USE("vstmia")
            "bl context_choose\n"
            /* Restore. */
            "mov r2, r0\n adds r2, #20\n ldmia r2!, {r4-r7}\n"
            "mov r8, r4\n mov r9, r5\n mov r10, r6\n mov r11, r7\n"
            "mov r1, r0\n ldmia r1!, {r3-r7}\n"
            IF_IN_USE("vldmia")
            /* While main() runs, the process stack pointer is 0, and so in no task's stack. */
            "adds r0, #" SAVED_BYTES "\n lsls r1, r3, #29\n bmi 2f\n"
            "mov sp, r0\n movs r0, #0\n"
            "2: msr psp, r0\n cpsie i\n bx r3");
}
/* clang-format on */

void context_switch_soon(void)
{
    mmio_set(SCB_SHPR3, SWITCH_COMES_LAST);
    mmio_write(SCB_ICSR, PEND_SWITCH);
    __asm__ volatile("dsb\n isb" : : : "memory");
}

/* The other bits of an exception's return code differ from core to core, so they are copied. */
addr_t context_make(addr_t top, void (*entry)(void), addr_t any_saved)
{
    unsigned code = WORD(any_saved) | RETURNS_TO_PROCESS_STACK | HAS_NO_FLOATING_POINT;
    struct context *context = (struct context *)pointer_to(round_down(top, 8)) - 1;
    *context = (struct context){code, .pc = address_of(entry) & ~1U, .xpsr = THUMB_STATE};
    return address_of(context);
}

_Noreturn void context_recover(addr_t main_saved, addr_t top, void (*entry)(void))
{
    __asm__ volatile("msr psp, %1\n msr control, %2\n isb\n msr msp, %0\n bx %3"
                     :
                     : "r"(main_saved), "r"(round_down(top, 8)), "r"(USES_PROCESS_STACK),
                       "r"(entry));
    __builtin_unreachable();
}

addr_t context_place(addr_t saved)
{
    return ((const struct context *)pointer_to(saved))->pc;
}
