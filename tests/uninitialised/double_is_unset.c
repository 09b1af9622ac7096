// expect: uninitialised-read
#include <stdio.h>

int main(void)
{
    double total;
    for (int i = 0; i < 3; i++)
        total += 0.5;
    if (total > 2)
        puts("large");
}
