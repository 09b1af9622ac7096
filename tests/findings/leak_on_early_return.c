// expect: memory-leak
// fixed-by: -DFIXED
#include "twin.h"

__attribute__((noinline)) static int handle(int is_valid)
{
    char *copy = malloc(40); // @allocated
    if (!is_valid) {
        BUG(, free(copy));
        return 0;
    }
    free(copy);
    return 1;
}

int main(void)
{
    return handle(UNKNOWN(0));
}
