// expect: cpu-fault
// fixed-by: -DFIXED
#include "twin.h"

__attribute__((noinline)) int value_at(const int *pointer)
{
    return *pointer; // @access
}

int main(void)
{
    int sound = 0;
    return value_at(UNKNOWN(BUG((int *)0xDEADBEE0, &sound)));
}
