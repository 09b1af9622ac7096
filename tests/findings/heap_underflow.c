// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *line = calloc(1, 8); // @allocated
    size_t length = strlen(line);
    if (BUG(1, length) && line[length - 1] == '\n') // @access
        puts("whole");
    free(line);
}
