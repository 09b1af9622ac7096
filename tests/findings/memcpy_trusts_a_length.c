// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char reply[64], *request = calloc(1, 12);     // @allocated
    memcpy(reply, request, UNKNOWN(BUG(40, 12))); // @access
    free(request);
    return reply[0];
}
