/* A task that outgrows its limit again and again loses nothing. */
// options: -O2 --uninit off
// expect-output: 10000 starts, out of memory, 0 blocks
#include <cordon.h>
#include <stdio.h>
#include <stdlib.h>

static int starts;

static int hoard(void *unused)
{
    (void)unused;
    starts++;
    if (!cordon_arena(0) || cordon_alloc(NULL, 101))
        return 1;
    for (;;)
        *(volatile char *)malloc(40) = 0;
}

int main(void)
{
    struct cordon_task_options options = {"hoarder", .limit = 100, .restarts = 9999};
    int reason = cordon_join(cordon_spawn(hoard, NULL, &options)).reason;
    printf("%d starts, %s, %zu blocks\n", starts,
           reason == CORDON_OUT_OF_MEMORY ? "out of memory" : "?", cordon_stats().allocated_blocks);
    return 0;
}
