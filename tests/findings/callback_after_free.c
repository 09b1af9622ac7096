// expect: heap-use-after-free
// fixed-by: -DFIXED
#include "twin.h"

struct timer {
    int (*expired)(void);
};

static int beep(void)
{
    return 0;
}

int main(void)
{
    struct timer *timer = malloc(sizeof *timer); // @allocated
    timer->expired = UNKNOWN(&beep);
    BUG(free(timer), );            // @freed
    int result = timer->expired(); // @access
    BUG(, free(timer));
    return result;
}
