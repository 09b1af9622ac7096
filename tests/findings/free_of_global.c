// expect: invalid-free
// fixed-by: -DFIXED
#include "twin.h"

static int pool[8];

int main(void)
{
    free(BUG(UNKNOWN(&pool[0]), malloc(sizeof pool))); // @access
}
