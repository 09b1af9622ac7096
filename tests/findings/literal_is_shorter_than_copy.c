// expect: global-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char word[32];
    memcpy(word, "hello", UNKNOWN(BUG(7, 6))); // @access
    return *UNKNOWN(&word[5]);
}
