// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *last = calloc(1, 300);
    int byte = last[UNKNOWN(BUG(1000, 100))]; // @access
    free(last);
    return byte;
}
