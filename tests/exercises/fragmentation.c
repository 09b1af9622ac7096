/* Exercise: change only the order in which the blocks are allocated, so that the last one fits. */
// options: --heap-size 1K --quarantine 0 --leaks none
#include <stdlib.h>

int main(void)
{
    static const int order[6] = {0, 1, 2, 3, 4, 5};
    void *blocks[6];
    for (int i = 0; i < 6; i++)
        blocks[order[i]] = malloc(144);
    for (int i = 0; i < 6; i += 2)
        free(blocks[i]);
    return !malloc(400);
}
