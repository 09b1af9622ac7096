// expect: uninitialised-read
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    char text[64];
    strcat(text, argc > 5 ? "one" : "other");
    puts(text);
}
