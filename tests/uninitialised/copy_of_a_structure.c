// expect: uninitialised-read
#include <stdio.h>
#include <string.h>

int main(void)
{
    struct pair {
        int first, second;
    } a, b;
    a.first = 1;
    memcpy(&b, &a, sizeof b);
    switch (b.second) {
    case 1:
        puts("one");
        break;
    default:
        puts("other");
    }
}
