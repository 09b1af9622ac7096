// expect: double-free
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    void *nothing = malloc(0); // @allocated
    free(nothing);             // @freed
    BUG(free(nothing), );      // @access
}
