#include <setjmp.h>

int main(void)
{
    static jmp_buf back;
    volatile int tries = 0;
    if (setjmp(back) < 3) {
        tries++;
        longjmp(back, tries);
    }
    return tries - 3;
}
