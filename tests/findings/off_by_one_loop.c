// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    int count = UNKNOWN(5);
    int *squares = malloc(count * sizeof *squares); // @allocated
    for (int i = 0; i < BUG(count + 1, count); i++)
        squares[i] = i * i; // @access
    free(squares);
}
