// expect: stack-buffer-overflow
// fixed-by: -DFIXED
// input: a line that is rather long
#include "twin.h"

int main(void)
{
    char line[10];
    return !fgets(line, UNKNOWN(BUG(100, 10)), stdin); // @access
}
