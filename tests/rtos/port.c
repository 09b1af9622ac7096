#include "rtos.h"

unsigned *pxPortInitialiseStack(unsigned *top, task_body *body, void *argument)
{
    unsigned *frame = top - 16; /* r4-r11, then the core's eight */
    frame[8] = (unsigned)argument;
    frame[13] = 0;
    frame[14] = (unsigned)body & ~1U;
    frame[15] = 1U << 24;
    return frame;
}

#define RESTORE_TASK                                                                               \
    "ldr r0, =pxCurrentTCB\n ldr r0, [r0]\n ldr r0, [r0]\n mov r1, r0\n adds r1, #16\n"            \
    "ldmia r1!, {r4-r7}\n msr psp, r1\n mov r8, r4\n mov r9, r5\n mov r10, r6\n mov r11, r7\n"     \
    "ldmia r0!, {r4-r7}\n ldr r0, =0xFFFFFFFD\n bx r0\n .ltorg"

__attribute__((naked)) void SVC_Handler(void)
{
    __asm__(".syntax unified\n" RESTORE_TASK);
}

__attribute__((naked)) void PendSV_Handler(void)
{
    __asm__(
        ".syntax unified\n mrs r0, psp\n subs r0, #32\n ldr r1, =pxCurrentTCB\n ldr r1, [r1]\n"
        "str r0, [r1]\n stmia r0!, {r4-r7}\n mov r4, r8\n mov r5, r9\n mov r6, r10\n mov r7, r11\n"
        "stmia r0!, {r4-r7}\n bl vTaskSwitchContext\n" RESTORE_TASK);
}

/* It looks at the vector table, and starts the main stack afresh. */
int xPortStartScheduler(void)
{
    const unsigned *vectors = *(const unsigned *volatile *)0xE000ED08;
    if (vectors[11] == (unsigned)SVC_Handler)
        __asm__ volatile("msr msp, %0\n svc 0" : : "r"(vectors[0]));
    return 0;
}
