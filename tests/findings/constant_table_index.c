// expect: index-out-of-bounds
// fixed-by: -DFIXED
#include "twin.h"

static const int days[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

int main(void)
{
    return days[UNKNOWN(12) - BUG(0, 1)] != 31; // @access
}
