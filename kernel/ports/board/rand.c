/* rand() and random(), with the sequence that Linux gives, so that a seeded program prints the
 * same. Each number is the sum of those made 3 and 31 steps before. */
#include <stdlib.h>

#include "hal/machine.h"
#include "kernel/ports/runtime.h"

enum {
    LONG_LAG = 31,
    SHORT_LAG = 3,
    MODULUS = 2147483647,
};

static struct {
    unsigned numbers[LONG_LAG], at;
    bool is_seeded;
} state;

static unsigned step(void)
{
    unsigned ahead = state.at + SHORT_LAG;
    unsigned sum = state.numbers[ahead < LONG_LAG ? ahead : ahead - LONG_LAG] +=
        state.numbers[state.at];
    state.at = state.at + 1 < LONG_LAG ? state.at + 1 : 0;
    return sum >> 1;
}

static void forget(void)
{
    state.is_seeded = false;
}

static void seed_with(unsigned seed)
{
    static struct reset_hook hook = {.forget = forget};
    int value = seed ? (int)seed : 1;
    for (unsigned i = 0; i < LONG_LAG; i++) {
        state.numbers[i] = (unsigned)value;
        value = (int)(16807LL * value % MODULUS);
        value += value < 0 ? MODULUS : 0;
    }
    state.at = 0;
    for (unsigned i = 0; i < 10 * LONG_LAG; i++)
        (void)step();
    state.is_seeded = true;
    runtime_on_reset(&hook);
}

static int next(void)
{
    if (!state.is_seeded)
        seed_with(1);
    return (int)step();
}

PUBLIC WEAK int rand(void) __attribute__((alias("next")));
PUBLIC WEAK void srand(unsigned seed) __attribute__((alias("seed_with")));
PUBLIC WEAK void srandom(unsigned seed) __attribute__((alias("seed_with")));

PUBLIC WEAK long random(void)
{
    return next();
}
