// expect: heap-use-after-free
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    int *items = calloc(4, sizeof *items); // @allocated
    int *first = items;
    items = realloc(items, 8 * sizeof *items); // @freed
    printf("%d\n", *BUG(first, items));        // @access
    free(items);
}
