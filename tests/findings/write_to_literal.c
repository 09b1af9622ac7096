// expect: cpu-fault
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char BUG(*text, text[]) = "hello";
    UNKNOWN(&text[0])[0] = 'H'; // @access
    puts(text);
}
