// expect: double-free
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *text = malloc(8);   // @allocated
    BUG(free(text), );        // @freed
    text = realloc(text, 16); // @access
    free(text);
}
