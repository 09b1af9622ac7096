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
