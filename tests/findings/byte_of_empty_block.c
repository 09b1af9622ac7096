// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *text = malloc(UNKNOWN(BUG(0, 1))); // @allocated
    *text = 0;                               // @access
    free(text);
}
