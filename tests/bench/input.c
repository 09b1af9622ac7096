/* getchar() on a long input. The call that waits for the host to send more is left out. */
#include "clock.h"

int main(void)
{
    unsigned total = 0, count = 0;
    for (unsigned cost; cost = COST(getchar, 0, 0), (int)last_result != EOF; count++)
        total += cost < 10000 ? cost : 0;
    printf("%u\n", total / count);
    return 0;
}
