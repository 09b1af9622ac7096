// expect: uninitialised-read
#include <stdio.h>

int main(void)
{
    static const int table[4] = {1, 2, 3, 4};
    unsigned index;
    printf("%d\n", table[index & 3]);
}
