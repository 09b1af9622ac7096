// expect: uninitialised-read
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    long long *p = malloc(2 * sizeof *p);
    p[0] = 3;
    if (p[1] / p[0] == 9)
        puts("nine");
    free(p);
}
