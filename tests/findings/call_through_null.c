// expect: null-dereference
// fixed-by: -DFIXED
#include "twin.h"

static void (*volatile on_done)(void);

int main(void)
{
    if (BUG(1, on_done))
        on_done(); // @access
}
