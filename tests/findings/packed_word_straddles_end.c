// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

struct __attribute__((packed)) field {
    uint32_t value;
};

int main(void)
{
    char *packet = calloc(1, 16);                                         // @allocated
    int value = ((struct field *)(packet + UNKNOWN(BUG(14, 11))))->value; // @access
    free(packet);
    return value;
}
