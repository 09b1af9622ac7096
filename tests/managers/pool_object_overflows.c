// expect: heap-buffer-overflow
#include "pool.h"

int main(void)
{
    pool_start();
    char *volatile bytes = (char *)&frames[1];
    cordon_pool_take(bytes, 9); // @allocated
    bytes[9] = 0;               // @access
}
