// expect: null-dereference
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    int *values = malloc(UNKNOWN(SIZE_MAX / 2));
    if (BUG(1, values))
        values[0] = 1; // @access
    free(values);
}
