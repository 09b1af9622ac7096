// expect: E3060
#include <cordon.h>
#include <stdlib.h>

int main(void)
{
    char buffer[256], *escaped;
    {
        CORDON_ARENA_SCOPE_OVER(buffer, sizeof buffer);
        escaped = malloc(8); // @allocated
    }
    *escaped = 1; // @access
}
