// expect: uninitialised-read
#include <stdio.h>

int main(int argc, __attribute__((unused)) char **argv)
{
    int values[argc + 3];
    values[0] = 1;
    if (values[2])
        puts("set");
}
