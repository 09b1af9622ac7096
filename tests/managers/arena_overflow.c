// expect: heap-buffer-overflow
#include <cordon.h>
#include <stdlib.h>

int main(void)
{
    CORDON_ARENA_SCOPE(0);
    volatile char *text = malloc(13); // @allocated
    text[13] = *(char *)calloc(1, 1); // @access
}
