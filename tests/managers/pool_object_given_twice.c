// expect: double-free
#include "pool.h"

int main(void)
{
    pool_start();
    struct frame *frame = GET(); // @allocated
    PUT(frame);                  // @freed
    cordon_pool_give(frame);     // @access
}
