// expect: stack-use-after-scope
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    const char *message = "none";
    if (UNKNOWN(1)) {
        BUG(, static) char text[300];
        sprintf(text, "error %d", UNKNOWN(5));
        message = text;
    }
    puts(message); // @access
}
