// expect: heap-use-after-free
// fixed-by: -DFIXED
#include <math.h>

#include "twin.h"

int main(void)
{
    double *whole = malloc(sizeof *whole);         // @allocated
    BUG(free(whole), (void)0);                     // @freed
    printf("%g\n", modf(UNKNOWN(3) / 2.0, whole)); // @access
    BUG((void)0, free(whole));
}
