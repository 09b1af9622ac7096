// expect: heap-buffer-overflow
// fixed-by: -DFIXED
// input: more than eight bytes
#include "twin.h"

int main(void)
{
    char *buffer = malloc(8);                                    // @allocated
    size_t count = fread(buffer, 1, UNKNOWN(BUG(16, 8)), stdin); // @access
    free(buffer);
    return count != 8;
}
