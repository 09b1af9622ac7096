// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *field = memcpy(malloc(4), "a,bc", 4);           // @allocated
    int missing = !strchr(UNKNOWN(field), BUG(';', ',')); // @access
    free(field);
    return missing;
}
