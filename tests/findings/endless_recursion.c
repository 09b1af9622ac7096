// expect: stack-overflow
// fixed-by: -DFIXED
#include "twin.h"

__attribute__((noinline)) static int depth_of(int n)
{
    if (BUG(0, n == 0))
        return 0;
    int below = depth_of(n - 1); // @access
    return UNKNOWN(below) + 1;
}

int main(void)
{
    return depth_of(UNKNOWN(5)) != 5;
}
