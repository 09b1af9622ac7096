// expect: overlapping-copy
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char text[16] = "  padded", *start = UNKNOWN(text + 2);
    BUG(strcpy(text, start), memmove(text, start, 7)); // @access
    puts(text);
}
