// options: --heap-size 6K
#include <cordon.h>
#include <stdlib.h>
#include <string.h>

#define REGISTER(address) (*(volatile unsigned *)(address))

void SysTick_Handler(void)
{
    static char *packets[8];
    static unsigned state = 1;
    state = state * 1103515245 + 12345;
    unsigned slot = state >> 16 & 7, size = 1 + (state >> 20) % 200;
    free(packets[slot]);
    packets[slot] = memset(malloc(size), 0x55, size);
    REGISTER(0xE000E018) = 0;
    REGISTER(0xE000ED04) = 1 << 25;
}

int main(void)
{
    REGISTER(0xE000E014) = 100;
    REGISTER(0xE000E018) = 0;
    REGISTER(0xE000E010) = 7;
    for (int i = 0; i < 2000; i++)
        cordon_check_heap();
    REGISTER(0xE000E010) = 0;
}
