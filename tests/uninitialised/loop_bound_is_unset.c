// expect: uninitialised-read
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    unsigned char *limit = malloc(1);
    for (int i = 0; i < *limit; i++)
        putchar('.');
    free(limit);
}
