// expect: heap-use-after-free
#include "pool.h"

int main(void)
{
    pool_start();
    struct frame *volatile frame = GET(); // @allocated
    PUT(frame);                           // @freed
    frame->length = 0;                    // @access
}
