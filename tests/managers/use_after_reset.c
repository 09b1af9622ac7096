// expect: E3060
#include <cordon.h>

int main(void)
{
    static char buffer[400];
    void *arena = cordon_arena_over(buffer, sizeof buffer);
    cordon_alloc(arena, 30);
    char *second = cordon_alloc(arena, 30); // @allocated
    cordon_reset(second);                   // @freed
    if (cordon_alloc(arena, 400) || !cordon_alloc(arena, 8) || cordon_used(arena) != 8)
        return 1;
    *second = 1; // @access
}
