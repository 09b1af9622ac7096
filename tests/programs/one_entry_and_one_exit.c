/* What libc allocates is in the same heap, and the program may free it. */
#define _GNU_SOURCE
#include <assert.h>
#include <cordon.h>
#include <reent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    char *text, *blocks[] = {_malloc_r(_REENT, 1), _calloc_r(_REENT, 1, 2), strndup("abc", 2)};
    assert(asprintf(&text, "%d", 123) == 3 && cordon_stats().payload == 1 + 2 + 3 + 4);
    free(blocks[0]);
    _free_r(_REENT, blocks[1]);
    free(_realloc_r(_REENT, blocks[2], 8));
    free(text);
    assert(cordon_stats().payload == 0 && cordon_stats().quarantined_blocks == 5);
}
