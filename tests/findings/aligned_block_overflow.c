// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *line = aligned_alloc(64, 64); // @allocated
    line[UNKNOWN(BUG(64, 63))] = 1;     // @access
    free(line);
    return (uintptr_t)line % 64;
}
