// expect: memory-leak
// fixed-by: -DFIXED
// options: --run-for 300000
#include "twin.h"

int main(void)
{
    for (long round = 0; round < UNKNOWN(1000); round++) {
        char *packet = malloc(30); // @allocated
        if (round % 2 || BUG(0, 1))
            free(packet);
        for (volatile int wait = 0; wait < 3000; wait++) {
        }
    }
}
