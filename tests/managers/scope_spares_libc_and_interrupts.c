#include <assert.h>
#include <cordon.h>
#include <stdlib.h>
#include <time.h>

static char *volatile from_handler;

void PendSV_Handler(void)
{
    from_handler = calloc(1, 4);
}

int main(void)
{
    time_t zero = 0;
    {
        CORDON_ARENA_SCOPE(0);
        *(volatile unsigned *)0xE000ED04 = 1 << 28;
        while (!from_handler) {
        }
        assert(gmtime(&zero) && strtod("1e200", NULL) > 1);
    }
    assert(gmtime(&zero)->tm_year == 70 && strtod("1e200", NULL) > 1 && *from_handler == 0);
}
