/* No check sees __builtin_longjmp(), so the guards of the frames that it leaves stay behind. */
// options: --param=asan-use-after-return=0
#include <string.h>

static void *escape[5];

__attribute__((noipa)) static void fill(char *bytes, size_t size)
{
    memset(bytes, 1, size);
}

__attribute__((noipa)) static void dive(int depth)
{
    char a[3], b[17];
    fill(a, sizeof a), fill(b, sizeof b);
    if (!depth)
        __builtin_longjmp(escape, 1);
    dive(depth - 1);
}

__attribute__((noipa)) static int reuse(void)
{
    char wide[700];
    fill(wide, sizeof wide);
    return wide[699];
}

int main(void)
{
    if (!__builtin_setjmp(escape))
        dive(3);
    return reuse() != 1;
}
