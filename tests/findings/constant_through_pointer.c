// expect: global-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

static const int days[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

int main(void)
{
    const int *month = UNKNOWN(&days[0]);
    int total = 0;
    for (int i = 0; i < UNKNOWN(BUG(13, 12)); i++)
        total += month[i]; // @access
    return total != 365;
}
