/* The least that runs plain newlib on mps2-an385 or microbit: the baseline, without Cordon. */
#include <stdio.h>
#include <string.h>

#define REGISTER(address) (*(volatile unsigned *)(address))

extern char data_values[], data_start[], bss_start[], bss_end[], stack_top[];
#undef main
int main(void);

int _write(int file, const char *bytes, int count)
{
    (void)file;
    for (int i = 0; i < count; i++) {
#ifdef __ARM_ARCH_6M__
        REGISTER(0x4000211C) = 0;
        REGISTER(0x4000251C) = bytes[i];
        while (!REGISTER(0x4000211C)) {
        }
#else
        while (REGISTER(0x40004004) & 1) {
        }
        REGISTER(0x40004000) = bytes[i];
#endif
    }
    return count;
}

void *_sbrk(int step)
{
    static char *top = bss_end;
    if (top + step > stack_top - 2048)
        return (void *)-1;
    top += step;
    return top - step;
}

void reset(void)
{
    memcpy(data_start, data_values, bss_start - data_start);
    memset(bss_start, 0, bss_end - bss_start);
#ifdef __ARM_ARCH_6M__
    REGISTER(0x40002500) = 4;
    REGISTER(0x40002008) = 1;
    REGISTER(0x40008508) = 3;
    REGISTER(0x40008510) = 0;
    REGISTER(0x40008000) = 1;
#else
    REGISTER(0x40004010) = 217;
    REGISTER(0x40004008) = 3;
    REGISTER(0x40000008) = REGISTER(0x40000004) = ~0U;
    REGISTER(0x40000000) = 1;
#endif
    static char ending[] = "exit status 0\n";
    ending[12] += main() != 0;
    _write(1, ending, sizeof ending - 1);
    for (;;)
        __asm__("wfi");
}

__attribute__((section(".vectors"), used)) static void *const vectors[] = {stack_top, reset};
