/* Two tasks compute, allocate and print, while a fast SysTick switches between them. An argument
 * varies its period. */
#include <assert.h>
#include <cordon.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SYSTICK ((volatile uint32_t *)0xE000E010)

enum {
    STACK_WORDS = 256,
    SAVED_WORDS = 25, /* r4 to r11, the return code, and s16 to s31 */
};

static _Alignas(8) uint32_t stacks[2][STACK_WORDS];
static uint32_t *waiting;
static volatile unsigned rounds[2], period;

__attribute__((used)) static uint32_t *swap(uint32_t *stopped)
{
    uint32_t *next = waiting;
    waiting = stopped;
    return next;
}

#ifdef __ARM_FP
#define FPU(instruction) instruction " r0, {s16-s31}\n"
#else
#define FPU(instruction)
#endif

/* clang-format off */
__attribute__((naked)) void SysTick_Handler(void)
{
    __asm__(".syntax unified\n mrs r0, psp\n subs r0, #100\n stm r0!, {r4-r7}\n"
            "mov r3, r8\n mov r4, r9\n mov r5, r10\n mov r6, r11\n mov r7, lr\n stm r0!, {r3-r7}\n"
            FPU("vstm") "subs r0, #36\n bl swap\n"
            "movs r1, r0\n adds r0, #16\n ldm r0!, {r3-r7}\n"
            "mov r8, r3\n mov r9, r4\n mov r10, r5\n mov r11, r6\n mov lr, r7\n ldm r1!, {r4-r7}\n"
            FPU("vldm") "adds r0, #64\n msr psp, r0\n bx lr");
}

/* Calls the function in r0 on the process stack, whose top is in r1. */
__attribute__((naked)) static void call_on(void (*task)(void), uint32_t *top)
{
    __asm__(".syntax unified\n push {r4, lr}\n msr psp, r1\n movs r1, #2\n msr control, r1\n isb\n"
            "blx r0\n movs r1, #0\n msr control, r1\n isb\n pop {r4, pc}");
}
/* clang-format on */

static void work(int task)
{
    struct {
        char tag;
        float level;
    } sample, *copy = malloc(sizeof sample);
    sample.tag = (char)task;
    sample.level = (float)rounds[task] / 4;
    memcpy(copy, &sample, sizeof sample);
    assert(copy->tag == task && (copy->level > 1) == (rounds[task] > 4));
    free(copy);
    rounds[task]++;
}

static void second(void)
{
    for (;;)
        work(1);
}

static void first(void)
{
    SYSTICK[1] = period;
    SYSTICK[2] = 0;
    SYSTICK[0] = 7;
    while (rounds[0] < 10 || rounds[1] < 10) {
        work(0);
        putchar('.');
    }
    SYSTICK[0] = 0;
}

int main(int argc, char **argv)
{
    period = 40 + (argc > 1 ? (unsigned)atoi(argv[1]) : 0);
    cordon_prepare_stack(stacks, sizeof stacks);
    waiting = stacks[1] + STACK_WORDS - 8 - SAVED_WORDS;
    waiting[8] = 0xFFFFFFFD;
    waiting[SAVED_WORDS + 6] = (uint32_t)second & ~1U;
    waiting[SAVED_WORDS + 7] = 1 << 24;
    call_on(first, stacks[0] + STACK_WORDS);
    putchar('\n');
    _Exit(0); /* the second task may be holding a block, or be inside the heap */
}
