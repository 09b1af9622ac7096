// expect-status: 134
// expect-output: before
#include <assert.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOFBF, 512);
    puts("before");
    assert(argc == 2 && argv);
}
