/* Exercise: let this run to its end in a 4 KiB heap. */
// options: --heap-size 4K
// expect-output: reading 999
#include <stdio.h>
#include <stdlib.h>

static char *latest;

int main(void)
{
    for (int i = 0; i < 1000; i++) {
        latest = malloc(32);
        sprintf(latest, "reading %d", i);
    }
    puts(latest);
}
