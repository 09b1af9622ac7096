// expect: stack-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

#include <setjmp.h>

static jmp_buf escape;

__attribute__((noinline)) static void dive(int depth)
{
    char frame[20];
    memset(UNKNOWN(&frame[0]), 0, sizeof frame);
    if (depth == 0)
        longjmp(escape, 1);
    dive(depth - 1);
}

__attribute__((noinline)) static void reuse_the_stack(void)
{
    char wide[400];
    memset(UNKNOWN(&wide[0]), 1, UNKNOWN(sizeof wide + BUG(1, 0))); // @access
}

int main(void)
{
    if (!setjmp(escape))
        dive(4);
    reuse_the_stack();
}
