/* The functions of <math.h> that give a second result through a pointer. */
#define _GNU_SOURCE
#include <math.h>

#include "kernel/libc/checks.h"

/* clang-format off */
#define FOR_ONE_PRECISION(real, suffix) \
    CHECKED(real, modf##suffix, (real x, real whole[]), (x, whole), WRITES_ONE(whole), 0) \
    CHECKED(real, frexp##suffix, (real x, int *power), (x, power), WRITES_ONE(power), 0) \
    CHECKED(real, remquo##suffix, (real x, real y, int *bits), (x, y, bits), WRITES_ONE(bits), 0)
/* clang-format on */

FOR_ONE_PRECISION(float, f)
FOR_ONE_PRECISION(double, )
FOR_ONE_PRECISION(long double, l)
