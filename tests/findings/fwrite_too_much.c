// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *text = strdup("hello\n");               // @allocated
    fwrite(text, 1, UNKNOWN(BUG(16, 6)), stdout); // @access
    free(text);
}
