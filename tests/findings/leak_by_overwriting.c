// expect: memory-leak
// fixed-by: -DFIXED
#include "twin.h"

static char *title;

int main(void)
{
    for (int i = 0; i < 10; i++) {
        BUG(, free(title));
        title = strdup("untitled"); // @allocated
    }
}
