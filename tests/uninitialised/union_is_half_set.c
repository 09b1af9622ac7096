// expect: uninitialised-read
#include <stdio.h>

int main(void)
{
    union {
        short half;
        int whole;
    } value;
    value.half = 1;
    if (value.whole > 5)
        puts("large");
}
