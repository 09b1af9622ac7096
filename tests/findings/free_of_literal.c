// expect: invalid-free
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *name = BUG(UNKNOWN(&"default"[0]), strdup("default"));
    free(name); // @access
}
