// expect: null-dereference
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    const char *value = getenv("NO_SUCH_VARIABLE");
    return BUG(1, value) ? strlen(value) : 0; // @access
}
