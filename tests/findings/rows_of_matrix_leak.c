// expect: memory-leak
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    int **rows = malloc(4 * sizeof *rows);
    for (int i = 0; i < 4; i++)
        rows[i] = calloc(4, sizeof(int)); // @allocated
    for (int i = 0; i < BUG(0, 4); i++)
        free(rows[i]);
    free(rows);
}
