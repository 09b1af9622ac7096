// expect: stack-buffer-overflow
// fixed-by: -DFIXED
// input: a line that is rather long
#include "twin.h"

#include <unistd.h>

int main(void)
{
    char bytes[10];
    return read(0, bytes, UNKNOWN(BUG(20, 10))) != 10; // @access
}
