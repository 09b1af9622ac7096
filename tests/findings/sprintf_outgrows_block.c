// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *label = malloc(BUG(8, 9));         // @allocated
    sprintf(label, "id-%d", UNKNOWN(12345)); // @access
    free(label);
}
