// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *code = memcpy(malloc(3), "abc", 3); // @allocated
    printf("%.*s\n", BUG(4, 3), code);        // @access
    free(code);
}
