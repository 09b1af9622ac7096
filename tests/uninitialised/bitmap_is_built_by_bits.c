#include <stdlib.h>

int main(void)
{
    unsigned char *map = malloc(2);
    map[0] |= 4;
    map[1] &= ~8;
    int wrong = !(map[0] & 4) || map[1] & 8;
    free(map);
    return wrong;
}
