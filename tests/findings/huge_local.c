// expect: stack-overflow
// fixed-by: -DFIXED
#include "twin.h"

__attribute__((noinline)) static int draw(void)
{
    char screen[BUG(16 << 20, 1 << 10)];
    memset(UNKNOWN(&screen[0]), 0, sizeof screen);
    return screen[UNKNOWN(0)];
}

int main(void)
{
    return draw();
}
