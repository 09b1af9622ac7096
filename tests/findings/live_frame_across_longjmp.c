// expect: stack-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

#include <setjmp.h>

static jmp_buf escape;

__attribute__((noinline)) static _Noreturn void fail(void)
{
    longjmp(escape, 1);
}

__attribute__((noinline)) static void attempt(void)
{
    if (!setjmp(escape))
        fail();
}

int main(void)
{
    char name[UNKNOWN(4)]; /* always on the stack itself */
    attempt();
    memset(name, 0, UNKNOWN(BUG(5, 4))); // @access
    return *UNKNOWN(&name[0]);
}
