#include <stdlib.h>

int main(void)
{
    int *p = calloc(100, sizeof *p), sum = 0;
    for (int i = 0; i < 100; i++)
        sum += p[i];
    free(p);
    return sum;
}
