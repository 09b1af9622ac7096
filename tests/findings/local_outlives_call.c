// expect: stack-use-after-return
// fixed-by: -DFIXED
#include "twin.h"

static const unsigned *border;

__attribute__((noinline)) static void build_screen(void)
{
    BUG(, static) unsigned look[2] = {0x336699, 2};
    border = UNKNOWN(&look[1]);
}

/* On the stack, this frame would lie where that one did. */
__attribute__((noinline)) static unsigned draw(void)
{
    unsigned own[2] = {0};
    return *UNKNOWN(&own[1]) + *border; // @access
}

int main(void)
{
    build_screen();
    return draw() != 2;
}
