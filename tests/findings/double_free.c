// expect: double-free
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *buffer = malloc(10); // @allocated
    free(buffer);              // @freed
    BUG(, buffer = NULL);
    free(buffer); // @access
}
