// expect: invalid-free
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *text = strdup("        indented"); // @allocated
    char *cursor = text + strspn(text, " ");
    free(BUG(cursor, text)); // @access
}
