// expect: stack-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

#include <alloca.h>

int main(void)
{
    int size = UNKNOWN(10);
    char *scratch = alloca(size);
    scratch[BUG(size, size - 1)] = 1; // @access
    return !UNKNOWN(scratch);
}
