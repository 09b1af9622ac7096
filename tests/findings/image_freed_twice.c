// expect: double-free
// fixed-by: -DFIXED
// boards: mps2-an385 mps3-an547
#include "twin.h"

int main(void)
{
    char *image = malloc(640 * 480); // @allocated
    free(image);                     // @freed
    char *name = strdup("photo");
    BUG(free(UNKNOWN(image)), ); // @access
    free(name);
}
