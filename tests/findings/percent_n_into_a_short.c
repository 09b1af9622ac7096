// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    void *count = malloc(sizeof(short));     // @allocated
    printf(BUG("ab%n\n", "ab%hn\n"), count); // @access
    free(count);
}
