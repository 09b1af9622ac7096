// args: one "two words" ""
// expect-status: 7
// expect-output: constructor
// expect-output: 4 life_cycle [one] [two words] [] 1
// expect-output: second
// expect-output: first
// expect-output: destructor
#include <stdio.h>
#include <stdlib.h>

static void first(void)
{
    puts("first");
}
static void second(void)
{
    puts("second");
}
__attribute__((constructor)) static void before(void)
{
    puts("constructor");
}
__attribute__((destructor)) static void after(void)
{
    puts("destructor");
}

int main(int argc, char **argv)
{
    char *volatile still_held = malloc(10);
    atexit(first);
    atexit(second);
    printf("%d %s [%s] [%s] [%s] %d\n", argc, argv[0], argv[1], argv[2], argv[3], !argv[4]);
    *still_held = 7;
    exit(*still_held);
}
