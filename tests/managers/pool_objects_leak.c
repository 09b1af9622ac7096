// expect: memory-leak
#include "pool.h"

int main(void)
{
    pool_start();
    struct frame *volatile frame = GET(); // @allocated
    frame->next = frame;
}
