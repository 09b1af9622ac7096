// expect: stack-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    int count = UNKNOWN(5), values[count];
    memset(values, 0, (count + BUG(1, 0)) * sizeof(int)); // @access
    return values[0];
}
