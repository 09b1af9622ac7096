// expect: uninitialised-read
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    char *text = malloc(32);
    memset(text, 'a', 13);
    printf("%zu\n", strnlen(text, 20));
    free(text);
}
