// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *packet = calloc(1, 16);                             // @allocated
    int value = *(uint32_t *)(packet + UNKNOWN(BUG(14, 12))); // @access
    free(packet);
    return value;
}
