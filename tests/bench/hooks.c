/* A check that passes, inside the hook. */
#include <stdlib.h>

#include "clock.h"

void __asan_load1_noabort(void *), __asan_load4_noabort(void *), __asan_store4_noabort(void *);

int main(void)
{
    char *block = malloc(32), *odd = malloc(13);
    printf("byte %u\n", COST(__asan_load1_noabort, block + 31, 0));
    printf("load %u\n", COST(__asan_load4_noabort, block + 8, 0));
    printf("store %u\n", COST(__asan_store4_noabort, block + 8, 0));
    printf("last_granule %u\n", COST(__asan_load4_noabort, block + 28, 0));
    printf("partial_granule %u\n", COST(__asan_load4_noabort, odd + 8, 0));
    static const int table[9];
    printf("constant %u\n", COST(__asan_load4_noabort, &table[8], 0));
    printf("peripheral %u\n", COST(__asan_load4_noabort, 0x40000004, 0));
    printf("system_register %u\n", COST(__asan_load4_noabort, 0xE000ED04, 0));
    free(block);
    free(odd);
    return 0;
}
