// expect: E3060
#include <cordon.h>

int main(void)
{
    char *text = cordon_alloc(cordon_arena(0), 10); // @allocated
    cordon_release(text + 3);                       // @freed
    *text = 1;                                      // @access
}
