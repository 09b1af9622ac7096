// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    uint32_t *words = calloc(4, sizeof *words);    // @allocated
    *(uint64_t *)(words + UNKNOWN(BUG(3, 2))) = 1; // @access
    free(words);
}
