/* Counts a whole program, whose main() has been renamed. */
#include "clock.h"

#undef main
int workload(void);

int main(void)
{
    printf("instructions %u\n", COST(workload, 0, 0));
    return (int)last_result;
}
