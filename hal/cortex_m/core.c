#include "hal/cortex_m/core.h"

#include "hal/cortex_m/registers.h"

/* The assembly in this folder keeps to Armv6-M, so that one version serves every core. */
__attribute__((naked)) void core_capture(__attribute__((unused)) struct registers *out)
{
    __asm__(".syntax unified\n movs r1, #0\n movs r2, #0\n"
            "stmia r0!, {r1, r2}\n stmia r0!, {r1, r2}\n stmia r0!, {r4-r7}\n"
            "mov r1, r8\n mov r2, r9\n mov r3, r10\n stmia r0!, {r1-r3}\n"
            "mov r1, r11\n movs r2, #0\n mov r3, sp\n stmia r0!, {r1-r3}\n"
            "mov r3, lr\n stmia r0!, {r2, r3}\n bx lr");
}

/* In a handler, CONTROL says "main stack" already. r4 leads the unwinder back to the caller's. */
__asm__(".syntax unified\n .pushsection .text.core_call_on_main_stack, \"ax\"\n .align 1\n"
        ".global core_call_on_main_stack\n .hidden core_call_on_main_stack\n .thumb_func\n"
        "core_call_on_main_stack: .fnstart\n"
        "push {r4-r6, lr}\n .save {r4-r6, lr}\n mov r4, sp\n .setfp r4, sp\n"
        "mrs r5, primask\n cpsid i\n mrs r2, control\n movs r6, #2\n ands r6, r2\n"
        "bics r2, r6\n msr control, r2\n isb\n"
        "blx r1\n"
        "mrs r2, control\n orrs r2, r6\n msr control, r2\n isb\n msr primask, r5\n"
        "pop {r4-r6, pc}\n .fnend\n .popsection");

/* An Armv8-M core, whose part number is not 0xC.., has its limit cleared: MSR MSPLIM, r3. */
__attribute__((naked)) void core_jump_to_stack(__attribute__((unused)) void *argument,
                                               __attribute__((unused)) void (*function)(void *),
                                               __attribute__((unused)) addr_t sp)
{
    __asm__(
        ".syntax unified\n cpsid i\n"
        "ldr r3, =0xE000ED00\n ldr r3, [r3]\n lsls r3, #16\n lsrs r3, #28\n cmp r3, #0xC\n beq 1f\n"
        "movs r3, #0\n .inst.w 0xF383880A\n"
        "1: movs r3, #0\n msr control, r3\n isb\n mov sp, r2\n bx r1\n .ltorg");
}

/* The debug monitor's priority goes unused in firmware. The M0 has none, so there the mark is
 * SEVONPEND, which at worst ends a WFE early. */
#if CORE_IS_MAINLINE
#define MARK_REGISTER SCB_SHPR3
#define MARK_BIT      0x80U
#else
#define MARK_REGISTER SCB_SCR
#define MARK_BIT      0x10U
#endif

void core_set_boot_mark(void)
{
    mmio_set(MARK_REGISTER, MARK_BIT);
}

bool core_has_boot_mark(void)
{
    return mmio_read(MARK_REGISTER) & MARK_BIT;
}
