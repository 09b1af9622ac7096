// expect: global-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

static int history[10];

int main(void)
{
    int *cursor = UNKNOWN(&history[0]);
    cursor[BUG(10, 9)] = 1; // @access
}
