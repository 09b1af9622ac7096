// expect: stack-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char name[BUG(8, 16)];
    strcpy(name, UNKNOWN(&"a longer name"[0])); // @access
    puts(name);
}
