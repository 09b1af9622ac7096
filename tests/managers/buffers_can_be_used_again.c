/* An arena over a local leaves nothing behind in later frames, released or not. */
#include <assert.h>
#include <cordon.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noinline)) static void lend(int releases)
{
    char buffer[300], *volatile start = buffer;
    memset(start, 0, sizeof buffer);
    void *arena = cordon_arena_over(buffer, sizeof buffer);
    assert(cordon_alloc(arena, 13) && cordon_alloc(arena, 40));
    if (releases)
        cordon_release(arena);
}

__attribute__((noinline)) static void use_the_stack(void)
{
    char wide[600], *volatile start = wide;
    memset(start, 0, sizeof wide);
}

int main(void)
{
    static char pool[200];
    char *block = malloc(200);
    for (int round = 0; round < 4; round++) {
        lend(round % 2), lend(1), lend(round / 2), use_the_stack();
        CORDON_ARENA_SCOPE_OVER(round % 2 ? pool : block, 200);
        assert(malloc(50));
    }
    cordon_reclaim(pool, sizeof pool);
    memset(pool, 0, sizeof pool);
    free(block);
}
