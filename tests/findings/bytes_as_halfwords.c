// expect: misaligned-access
// fixed-by: -DFIXED
// options: -fsanitize=alignment
#include "twin.h"

int main(void)
{
    static _Alignas(4) uint8_t message[6] = {0, 1, 1, 1};
    const uint16_t *half = (const uint16_t *)UNKNOWN(message + BUG(1, 2));
    return *half != 0x101; // @access
}
