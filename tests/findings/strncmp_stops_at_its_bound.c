// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *tag = memcpy(malloc(4), "RIFF", 4);                  // @allocated
    int order = strncmp(tag, UNKNOWN(&"RIFFS"[0]), BUG(5, 4)); // @access
    free(tag);
    return order;
}
