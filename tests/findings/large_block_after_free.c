// expect: heap-use-after-free
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *frame = calloc(1, 1500);   // @allocated
    BUG(free(frame), );              // @freed
    int last = frame[UNKNOWN(1499)]; // @access
    BUG(, free(frame));
    return last;
}
