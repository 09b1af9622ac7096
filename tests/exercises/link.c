/* Exercise: finish the PCREL16 rule. The two calls are those of `lab link`. */
// expect-output: 12 -20
#include <stdio.h>

static int pcrel16(int symbol, int addend, int place)
{
    return symbol + addend + 0 * place;
}

int main(void)
{
    printf("%d %d\n", pcrel16(0x1010, -2, 0x1002), pcrel16(0x1000, -2, 0x1012));
}
