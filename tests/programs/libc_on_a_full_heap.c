// options: --leaks none --heap-size 4K
// expect-output: a 1
// expect-output: 1 3.14159 1e+300 Thu Jan  1 00:00:00 1970
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int main(void)
{
    while (malloc(0)) {
    }
    char text[] = "a b";
    printf("%s %d\n", strtok(text, " "), rand() >= 0 && drand48() < 1);
    double value;
    int count = sscanf("3.141592653589793238", "%lf", &value);
    printf("%d %g %g %s", count, value, atof("1e300"), asctime(localtime(&(time_t){0})));
}
