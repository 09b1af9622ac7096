// expect: cpu-fault
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    int count = UNKNOWN(0);
    return BUG(1, count) ? UNKNOWN(10) / count : 0; // @access
}
