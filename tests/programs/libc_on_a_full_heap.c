// options: --leaks none --heap-size 4K
// expect-output: a 1
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    while (malloc(0)) {
    }
    char text[] = "a b";
    printf("%s %d\n", strtok(text, " "), rand() >= 0);
}
