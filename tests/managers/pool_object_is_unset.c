// expect: uninitialised-read
#include <stdio.h>

#include "pool.h"

int main(void)
{
    pool_start();
    struct frame *volatile frame = GET();
    frame->length = 1;
    PUT(frame);
    frame = GET();     // @allocated
    if (frame->length) // @access
        puts("stale");
}
