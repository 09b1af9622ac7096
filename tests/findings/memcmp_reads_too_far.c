// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *magic = calloc(1, 3);                                // @allocated
    int order = memcmp(magic, "\0\0\0\0", UNKNOWN(BUG(4, 3))); // @access
    free(magic);
    return order;
}
