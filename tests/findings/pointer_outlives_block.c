// expect: stack-use-after-scope
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    int outer = 0, *chosen = &outer;
    if (UNKNOWN(1)) {
        int inner = 0;
        chosen = UNKNOWN(BUG(&inner, &outer));
    }
    return *chosen; // @access
}
