// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *name = malloc(4); // @allocated
    strncpy(name, UNKNOWN(&"longer"[0]), 4);
    BUG(, name[3] = 0);
    printf("%zu\n", strlen(name)); // @access
    free(name);
}
