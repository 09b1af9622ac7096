/* The longest stretch without an interrupt, while the heap is used in every way. SysTick asks for
 * one every few instructions, so the figure is an upper bound, too high by at most SLACK. */
#include <cordon.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/param.h>

#include "clock.h"

enum {
    SLACK = 6,
    BLOCKS = 400
};

static unsigned left_at, longest;

void SysTick_Handler(void)
{
    unsigned gap = TICKS() - left_at;
    longest = left_at && gap > longest ? gap : longest;
    REGISTER(0xE000E018) = 0;
    REGISTER(0xE000ED04) = 1 << 25;
    left_at = TICKS();
}

static void report(const char *name)
{
    REGISTER(0xE000E010) = 0;
    printf("%s %u\n", name,
           MAX(instructions_in(longest), 3) - 3); /* less the handler's way out and in */
    longest = left_at = 0;
    REGISTER(0xE000E010) = 7;
}

int main(void)
{
    static void *slots[BLOCKS];
    REGISTER(0xE000E014) = (SLACK + 6) * (MEGAHERTZ << SHIFT) / 1000;
    REGISTER(0xE000E018) = 0;
    last_result = malloc(1 << 30); /* the note on the first failure is out of the way */
    REGISTER(0xE000E010) = 7;
    for (unsigned i = 0, state = 1; i < 12000; i++) {
        state = state * 1664525 + 1013904223;
        void **slot = &slots[(state >> 8) % BLOCKS];
        unsigned size = (state >> 12) % (16U << (i % 200 ? (state >> 28) % 8 : 13));
        if (*slot && i % 5 == 0 && size < 2000) {
            void *moved = realloc(*slot, size + 1);
            *slot = moved ? moved : *slot;
        } else {
            free(*slot);
            *slot = i % 7 ? malloc(size) : memalign(64, size);
        }
    }
    report("calls");
    (void)cordon_stats();
    (void)cordon_check_heap();
    report("walks");
    (void)cordon_report_leaks();
    report("leak_scan");
    return 0;
}
