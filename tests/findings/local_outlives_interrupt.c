// expect: stack-use-after-return
// fixed-by: -DFIXED
#include "twin.h"

static char *volatile received;

void SVC_Handler(void)
{
    BUG(, static) char line[40] = "ok";
    received = UNKNOWN(&line[0]);
}

int main(void)
{
#ifdef __arm__
    __asm__ volatile("svc 0" : : : "memory");
#else
    SVC_Handler();
#endif
    return strlen(received) != 2; // @access
}
