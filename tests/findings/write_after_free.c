// expect: heap-use-after-free
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    int *counter = malloc(sizeof *counter); // @allocated
    BUG(free(counter), );                   // @freed
    *counter = 1;                           // @access
    BUG(, free(counter));
}
