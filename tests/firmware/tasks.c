/* A round-robin scheduler. A timer pre-empts whichever task is running. */
#include <cordon.h>

#include "firmware.h"

volatile unsigned task_switches;
static unsigned *saved_stacks[2];
static unsigned task_count, running;

void task_create(void (*entry)(void), void *stack, size_t size)
{
    cordon_prepare_stack(stack, size);
    unsigned *frame = (unsigned *)((char *)stack + size) - 16; /* r4-r11, then the core's eight */
    frame[13] = 0;
    frame[14] = (unsigned)entry & ~1U;
    frame[15] = 1U << 24;
    saved_stacks[task_count++] = frame;
}

const void *task_current(void)
{
    return &saved_stacks[running];
}

unsigned *task_switch(unsigned *stack)
{
    if (task_switches++)
        saved_stacks[running] = stack;
    running = (running + 1) % task_count;
    return saved_stacks[running];
}

__attribute__((naked)) void PendSV_Handler(void)
{
    __asm__(".syntax unified\n mrs r0, psp\n subs r0, #32\n mov r1, r0\n stmia r1!, {r4-r7}\n"
            "mov r4, r8\n mov r5, r9\n mov r6, r10\n mov r7, r11\n stmia r1!, {r4-r7}\n"
            "bl task_switch\n mov r1, r0\n adds r1, #16\n ldmia r1!, {r4-r7}\n msr psp, r1\n"
            "mov r8, r4\n mov r9, r5\n mov r10, r6\n mov r11, r7\n ldmia r0!, {r4-r7}\n"
            "ldr r0, =0xFFFFFFFD\n bx r0\n .ltorg");
}

#ifdef __ARM_ARCH_6M__ /* a real nRF51 has no SysTick, so this is its TIMER0 */
static void start_timer(void)
{
    REGISTER(0x40008510) = 0;       /* 16 MHz */
    REGISTER(0x40008540) = 200;     /* COMPARE0 ... */
    REGISTER(0x40008200) = 1;       /* ... clears the count */
    REGISTER(0x40008304) = 1 << 16; /* ... and interrupts */
    REGISTER(0xE000E100) = 1 << 8;
    REGISTER(0x40008000) = 1;
}
#else
static void start_timer(void)
{
    REGISTER(0xE000E014) = 200;
    REGISTER(0xE000E010) = 7;
}
#endif

void timer_handler(void)
{
#ifdef __ARM_ARCH_6M__
    REGISTER(0x40008140) = 0;
#endif
    REGISTER(0xE000ED04) = 1U << 28;
}

void tasks_run(void)
{
    static unsigned first_save[8];
    __asm__ volatile("msr psp, %0" : : "r"(first_save + 8));
    start_timer();
    for (;;)
        __asm__ volatile("wfi");
}
