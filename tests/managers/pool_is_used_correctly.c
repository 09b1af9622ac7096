#include <stdlib.h>
#include <string.h>

#include "pool.h"

static struct frame *held[8];

int main(void)
{
    pool_start();
    for (int round = 0; round < 3000; round++) {
        struct frame **slot = &held[rand() % 8], *frame = *slot;
        if (frame) {
            for (size_t i = 0; i < sizeof frame->bytes; i++)
                if (frame->bytes[i] != (char)frame->length)
                    return 1;
            PUT(frame), *slot = NULL;
        } else if ((frame = *slot = GET())) {
            memset(frame->bytes, frame->length = round, sizeof frame->bytes);
        }
    }

    /* A pool in a block ends with it, and a block that only an object points to is no leak. */
    char *block = malloc(64);
    cordon_pool(block, 64);
    cordon_pool_take(block + 16, 16);
    free(block);
    for (int i = 0; i < 8; i++)
        if (held[i])
            held[i]->next = malloc(1);
}
