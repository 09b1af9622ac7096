/* Exercise: predict how many blocks the loop carves before the bump pointer stops. */
// options: --heap-size 4K --quarantine 400
#include <cordon.h>
#include <stdlib.h>

enum {
    PREDICTED_BLOCKS = 1000
};

int main(void)
{
    for (int round = 0; round < 1000; round++)
        free(malloc(24));
    struct cordon_stats stats = cordon_stats();
    return stats.quarantined_blocks + stats.reusable_blocks != PREDICTED_BLOCKS;
}
