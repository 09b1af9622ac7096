// expect: memory-leak
// fixed-by: -DFIXED
// options: --heap-size 4K
#include "twin.h"

int main(void)
{
    for (int round = 0; round < 100; round++) {
        char *packet = malloc(100); // @allocated
        if (!packet)
            _Exit(1);
        BUG(, free(packet));
    }
}
