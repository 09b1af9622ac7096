// expect: uninitialised-read
#include <stdlib.h>

int main(void)
{
    struct box {
        int *value;
    } *box = malloc(sizeof *box);
    *box->value = 1;
    free(box);
}
