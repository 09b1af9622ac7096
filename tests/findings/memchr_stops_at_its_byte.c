// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *text = strdup("key=1");                             // @allocated
    int missing = !memchr(text, BUG(':', '='), UNKNOWN(100)); // @access
    free(text);
    return missing;
}
