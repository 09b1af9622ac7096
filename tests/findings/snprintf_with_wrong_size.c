// expect: stack-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char text[8];
    snprintf(text, UNKNOWN(BUG(32, 8)), "%d apples", UNKNOWN(1000)); // @access
    puts(text);
}
