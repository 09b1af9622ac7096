// expect: uninitialised-read
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    int *p = calloc(2, sizeof *p);
    p = realloc(p, 8 * sizeof *p);
    if (p[5] == 7)
        puts("seven");
    free(p);
}
