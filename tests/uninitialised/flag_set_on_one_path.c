// expect: uninitialised-read
#include <stdio.h>

int main(int argc, __attribute__((unused)) char **argv)
{
    int found;
    if (argc > 5)
        found = 1;
    if (found)
        puts("found");
}
