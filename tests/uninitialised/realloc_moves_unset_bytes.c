#include <stdlib.h>

int main(void)
{
    char *p = malloc(9);
    p[2] = 5;
    p = realloc(p, 400);
    int wrong = p[2] != 5;
    free(p);
    return wrong;
}
