#include <assert.h>
#include <cordon.h>
#include <stdlib.h>

int main(void)
{
    struct cordon_stats stats = cordon_stats();
    assert(stats.budget == stats.limit / 4 && (stats.limit != 1 << 20 || stats.budget == 262144));
    for (int round = 0; round < 100000; round++) {
        void *block = malloc(100);
        assert(block);
        free(block);
    }
    assert(cordon_stats().carved <= stats.budget + 240);

    assert(!cordon_set_quarantine(-1) && cordon_set_quarantine(0));
    void *block = malloc(100);
    free(block);
    void *again = malloc(100);
    free(again);
    return again != block;
}
