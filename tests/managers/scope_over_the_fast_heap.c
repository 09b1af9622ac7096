// expect: E3060
// options: --heap fast
#include <cordon.h>
#include <stdlib.h>

int main(void)
{
    char *text;
    {
        CORDON_ARENA_SCOPE(0);
        text = malloc(8); // @allocated
    }
    *text = 1; // @access
}
