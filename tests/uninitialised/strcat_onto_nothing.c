// expect: uninitialised-read
#include <stdio.h>
#include <string.h>

int main(int argc, __attribute__((unused)) char **argv)
{
    char text[64];
    strcat(text, argc > 5 ? "one" : "other");
    puts(text);
}
