// expect: global-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int history[4];

int main(void)
{
    UNKNOWN(&history[0])[BUG(-1, 0)] = 1; // @access
}
