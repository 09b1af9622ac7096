#include <assert.h>
#include <cordon.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

static jmp_buf escape;

static size_t in_heap(void)
{
    return cordon_stats().payload;
}

static int by_return(void)
{
    CORDON_ARENA_SCOPE(0);
    return strdup("abc")[0];
}

static void by_longjmp(void)
{
    CORDON_ARENA_SCOPE(0);
    longjmp(escape, malloc(8) != NULL);
}

int main(void)
{
    char *outside = malloc(5);
    {
        CORDON_ARENA_SCOPE(100);
        char *outer = malloc(60);
        assert(in_heap() == 5 && cordon_used(outer + 30) == 60);
        assert(!malloc(41) && in_heap() == 5);
        {
            CORDON_ARENA_SCOPE(0);
            char *inner = calloc(1, 500);
            outer = realloc(outer, 40); /* each goes to the manager that owns it */
            outside = realloc(outside, 6);
            free(inner);
            assert(inner[499] == 0 && cordon_used(inner) == 500);
        }
        assert(cordon_used(outer) == 100 && in_heap() == 6);
        free(outside);
        outside = cordon_promote(strcpy(outer, "copy"), NULL);
    }
    assert(strcmp(outside, "copy") == 0 && in_heap() == 40);
    free(outside);

    for (int round = 0; round < 3000; round++) {
        for (;;) {
            CORDON_ARENA_SCOPE(0);
            assert(malloc(300));
            break;
        }
        assert(by_return() == 'a');
        if (!setjmp(escape)) {
            CORDON_ARENA_SCOPE(0);
            by_longjmp();
        }
    }
    char *after = malloc(7);
    assert(in_heap() == 7);
    free(after);
}
