// expect-output: 1e+300 2025
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void)
{
    time_t now = time(NULL);
    setenv("NAME", "value", 1);
    printf("%g %d\n", strtod("1e300", NULL), 1900 + gmtime(&now)->tm_year);
    return clock() == (clock_t)-1;
}
