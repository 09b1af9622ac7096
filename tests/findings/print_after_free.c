// expect: heap-use-after-free
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *name = strdup("sensor"); // @allocated
    BUG(free(name), );             // @freed
    printf("hello, %s!\n", name);  // @access
    BUG(, free(name));
}
