// expect: uninitialised-read
#include <stdio.h>

int main(void)
{
    char line[4] = "ab", letter;
    line[1] = letter;
    fwrite(line, 1, 2, stdout);
}
