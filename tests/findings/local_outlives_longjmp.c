// expect: stack-use-after-return
// fixed-by: -DFIXED
#include "twin.h"

#include <setjmp.h>

static jmp_buf escape;
static char *volatile reason;

__attribute__((noinline)) static void fail(void)
{
    BUG(, static) char text[8] = "full";
    reason = UNKNOWN(&text[0]);
    longjmp(escape, 1);
}

int main(void)
{
    /* More often than there are slots. */
    for (volatile int round = 0; round < 300; round++)
        if (!setjmp(escape))
            fail();
    return *reason != 'f'; // @access
}
