// expect: overlapping-copy
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char text[16] = "abcdefgh";
    BUG(memcpy, memmove)(text + 1, text, UNKNOWN(9)); // @access
    puts(text);
}
