// expect: stack-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    int values[UNKNOWN(BUG(-1, 1))]; // @access
    UNKNOWN(&values[0])[0] = 1;
}
