// expect: invalid-free
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char small[16], *buffer = UNKNOWN(&small[0]);
    if (BUG(buffer, buffer != small))
        free(buffer); // @access
}
