/* One call of each kind, small and large. It builds with and without Cordon. */
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "clock.h"

enum {
    ROUNDS = 64
};

static char *source, *target;

#define ROW(name, statement)                                                                       \
    __attribute__((noipa)) static void do_##name(unsigned size)                                    \
    {                                                                                              \
        statement;                                                                                 \
    }
#define KEEP(value) (last_result = (void *)(value))

ROW(malloc, free(KEEP(malloc(size))))
ROW(calloc, free(KEEP(calloc(1, size))))
ROW(realloc, free(KEEP(realloc(KEEP(malloc(size)), 2 * size))))
ROW(memalign, free(KEEP(memalign(64, size))))
ROW(memcpy, memcpy(target, source, size))
ROW(memset, memset(target, 1, size))
ROW(strlen, KEEP(strlen(source)); (void)size)
ROW(strcmp, KEEP(strcmp(source, target)); (void)size)
ROW(strcpy, strcpy(target, source); (void)size)
ROW(snprintf, snprintf(target, size + 32, "%s: %d of %5u", source, -12345, size))

static void measure(const char *name, void (*row)(unsigned), unsigned size)
{
    memset(source, 'x', size);
    source[size] = 0;
    strcpy(target, source);
    unsigned total = 0;
    for (int i = 0; i < ROUNDS; i++)
        total += COST(row, size, 0);
    printf("%s,%u %u\n", name, size, total / ROUNDS);
}

int main(void)
{
    source = malloc(1100);
    target = malloc(1100);
    for (unsigned size = 20; size <= 1000; size *= 50) {
#define MEASURE(name) measure(#name, do_##name, size)
        MEASURE(malloc), MEASURE(calloc), MEASURE(realloc), MEASURE(memalign), MEASURE(memcpy);
        MEASURE(memset), MEASURE(strlen), MEASURE(strcmp), MEASURE(strcpy), MEASURE(snprintf);
    }
    return 0;
}
