// expect: stack-overflow
// fixed-by: -DFIXED
#include "twin.h"

static int parse(int depth)
{
    char token[100];
    memset(UNKNOWN(&token[0]), 0, sizeof token);
    return BUG(1, depth < 4) ? parse(depth + 1) + token[0] : 0;
}

int main(void)
{
    return parse(0);
}
