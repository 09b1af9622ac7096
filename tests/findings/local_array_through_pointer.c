// expect: stack-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

static void clear(int *values, int count)
{
    for (int i = 0; i < BUG(count + 1, count); i++)
        values[i] = i; // @access
}

int main(void)
{
    int values[6];
    clear(UNKNOWN(&values[0]), UNKNOWN(6));
    return values[0];
}
