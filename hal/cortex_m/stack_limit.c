#include "hal/cortex_m/stack_limit.h"

struct stack_window stack_window;

/* The caller has pushed its lr, which this must pop. Every register but ip is to be kept. */
PUBLIC __attribute__((naked)) void __gnu_mcount_nc(void)
{
    __asm__(".syntax unified\n push {lr}\n"
#if __ARM_ARCH_ISA_THUMB == 2
            "ldr ip, =stack_window\n ldrd ip, lr, [ip]\n sub ip, sp, ip\n cmp ip, lr\n bhs 1f\n"
            "pop {ip, lr}\n bx ip\n"
            "1: push {r0-r4, r7}\n"
#else
            "push {r0-r4, r7}\n"
            "ldr r0, =stack_window\n ldm r0, {r0, r1}\n add r2, sp, #24\n subs r2, r0\n cmp r2, "
            "r1\n blo 2f\n"
#endif
            "mov r0, sp\n ldr r1, =stack_window_left\n bl core_call_on_main_stack\n"
            "2: ldr r0, [sp, #24]\n mov ip, r0\n ldr r0, [sp, #28]\n mov lr, r0\n"
            "pop {r0-r3}\n add sp, #16\n bx ip\n .ltorg");
}
