// expect: invalid-free
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    /* A byte-for-byte copy of a real block, header included, is still not a block. */
    char *real = calloc(1, 16);
    char *outer = calloc(1, 128); // @allocated
    for (int i = -16; i < 32; i++)
        unchecked_store(outer + 32 + i, unchecked_load(real + i));
    BUG(free(outer + 32), ); // @access
    free(outer);
    free(real);
}
