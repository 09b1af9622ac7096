// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

static int by_value(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

int main(void)
{
    int *values = calloc(4, sizeof *values);             // @allocated
    qsort(values, BUG(16, 4), sizeof *values, by_value); // @access
    free(values);
}
