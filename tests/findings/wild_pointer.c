// expect: cpu-fault
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    int sound = 0, *pointer = UNKNOWN(BUG((int *)0xDEADBEE0, &sound));
    printf("%d\n", *pointer); // @access
}
