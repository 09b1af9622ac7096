// expect: index-out-of-bounds
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    int counts[256] = {0};
    BUG(signed, unsigned) char letter = UNKNOWN(0xFF);
    return counts[letter]; // @access
}
