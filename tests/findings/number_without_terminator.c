// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *digits = memcpy(malloc(3), BUG("123", "12 "), 3); // @allocated
    printf("%d\n", atoi(digits));                           // @access
    free(digits);
}
