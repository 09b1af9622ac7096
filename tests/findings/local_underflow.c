// expect: stack-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char digits[8], *cursor = UNKNOWN(digits + sizeof digits);
    for (unsigned value = UNKNOWN(BUG(123456789, 12345678)); value; value /= 10)
        *--cursor = '0' + value % 10; // @access
    return *cursor != '1';
}
