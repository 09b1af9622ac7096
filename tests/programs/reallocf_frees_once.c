#include <assert.h>
#include <cordon.h>
#include <stdint.h>
#include <stdlib.h>

int main(void)
{
    volatile size_t sizes[] = {0, SIZE_MAX};
    for (int i = 0; i < 2; i++)
        assert(!reallocf(malloc(8), sizes[i]) && cordon_stats().payload == 0);
}
