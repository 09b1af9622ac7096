// expect: uninitialised-read
#include <stdio.h>

int main(void)
{
    int number;
    sscanf("x", "%d", &number);
    if (number < 0)
        puts("negative");
}
