// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

struct sample {
    int time, x, y;
};

int main(void)
{
    struct sample *sample = malloc(BUG(sizeof sample, sizeof *sample)); // @allocated
    UNKNOWN(sample)->y = 3;                                             // @access
    free(sample);
}
