// expect: heap-use-after-free
// fixed-by: -DFIXED
// boards: mps2-an385 mps3-an547
#include "twin.h"

int main(void)
{
    char *image = malloc(640 * 480); // @allocated
    BUG(free(image), );              // @freed
    char *name = strdup("photo");
    UNKNOWN(image)[0] = 'X'; // @access
    free(name);
    BUG(, free(image));
}
