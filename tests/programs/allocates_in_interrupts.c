/* A timer interrupt and the main loop use the heap at once. */
#include <assert.h>
#include <cordon.h>
#include <stdlib.h>
#include <string.h>

#define REGISTER(address) (*(volatile unsigned *)(address))

struct user {
    unsigned state, rounds;
    char *blocks[8];
    unsigned sizes[8];
};
static struct user loop = {1}, handler = {2};

static void use_heap(struct user *user)
{
    user->state = user->state * 1664525 + 1013904223;
    unsigned slot = user->state >> 29,
             size = (user->state >> 8) % (user->state & 0x30 ? 40 : 300) + 1;
    char *old = user->blocks[slot];
    assert(!old || (old[0] == (char)user->sizes[slot] && old[user->sizes[slot] - 1] == old[0]));
    if (user->state & 0x100000) {
        free(old);
        old = NULL;
    }
    user->blocks[slot] = memset(realloc(old, size), (int)size, user->sizes[slot] = size);
    user->rounds++;
}

void SysTick_Handler(void)
{
    use_heap(&handler);
    REGISTER(0xE000E014) = 30 + handler.state % 32;
    REGISTER(0xE000E018) = 0;
    REGISTER(0xE000ED04) = 1 << 25;
}

int main(void)
{
    REGISTER(0xE000E014) = 50;
    REGISTER(0xE000E018) = 0;
    REGISTER(0xE000E010) = 7;
    while (loop.rounds < 20000) {
        use_heap(&loop);
        assert(loop.rounds % 1000 || cordon_check_heap());
    }
    REGISTER(0xE000E010) = 0;
    return handler.rounds < 2000;
}
