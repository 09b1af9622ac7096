// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    short *samples = malloc(10 * sizeof *samples);             // @allocated
    memset(samples, 0, UNKNOWN(10) * sizeof(BUG(int, short))); // @access
    free(samples);
}
