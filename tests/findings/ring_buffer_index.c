// expect: index-out-of-bounds
// fixed-by: -DFIXED
#include "twin.h"

static uint8_t ring[16];
static unsigned head;

int main(void)
{
    for (int i = 0; i < UNKNOWN(20); i++) {
        ring[head++] = i; // @access
        if (head > BUG(16, 15))
            head = 0;
    }
    return ring[UNKNOWN(0)] != 16;
}
