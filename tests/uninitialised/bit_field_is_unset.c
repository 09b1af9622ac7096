// expect: uninitialised-read
#include <stdio.h>

int main(void)
{
    struct {
        unsigned ready : 1, busy : 1;
    } state;
    state.ready = 1;
    if (state.busy)
        puts("busy");
}
