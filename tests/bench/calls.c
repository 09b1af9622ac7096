/* Replays the requests in REQUESTS through malloc, realloc and free, and counts each call. */
#include <stdlib.h>

#include "clock.h"

struct request {
    unsigned short kind, slot;
    unsigned size;
};

__asm__(".pushsection .rodata\n .balign 4\n requests: .incbin \"" REQUESTS "\"\n"
        "requests_end:\n .popsection");
extern const struct request requests[], requests_end[];

static struct {
    char *start;
    unsigned size;
} slots[SLOTS];

int main(void)
{
    unsigned total[2] = {0}, calls[2] = {0}, worst = 0, live = 0, peak = 0;
    char *lowest = (char *)~0U, *highest = NULL;
    for (const struct request *request = requests; request < requests_end; request++) {
        char *old = slots[request->slot].start;
        unsigned cost = request->kind == 'a'   ? COST(malloc, request->size, 0)
                        : request->kind == 'r' ? COST(realloc, old, request->size)
                                               : COST(free, old, 0);
        char *start = request->kind == 'f' ? NULL : last_result;
        if (request->size && !start)
            return 1;
        total[request->kind == 'r'] += cost;
        calls[request->kind == 'r']++;
        if (request->kind != 'r' && cost > worst)
            worst = cost;
        live += request->size - slots[request->slot].size;
        peak = live > peak ? live : peak;
        lowest = start && start < lowest ? start : lowest;
        highest = start + request->size > highest ? start + request->size : highest;
        slots[request->slot].start = start;
        slots[request->slot].size = request->size;
    }
    printf("total %u\ncalls %u\nrealloc_total %u\nreallocs %u\n", total[0], calls[0], total[1],
           calls[1]);
    printf("worst %u\npeak %u\nspan %u\n", worst, peak, (unsigned)(highest - lowest));
    return 0;
}
