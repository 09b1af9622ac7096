// expect: overlapping-copy
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char text[16] = "abcd", copy[16] = "abcd";
    strncat(text, UNKNOWN(&BUG(text, copy)[0]), UNKNOWN(2)); // @access
    return strcmp(text, "abcdab") != 0;
}
