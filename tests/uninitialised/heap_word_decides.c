// expect: uninitialised-read
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    int *p = malloc(8);
    p[0] = 1;
    if (p[1] > 3)
        puts("large");
    free(p);
}
