// expect: heap-buffer-overflow
#include <cordon.h>
#include <stdlib.h>

CORDON_UNCHECKED static int peek(const volatile char *address)
{
    return *address;
}

int main(void)
{
    char *block = malloc(8); // @allocated
    (void)peek(block + 8);
    check_access(block, 8, CORDON_WRITE);
    check_access(block, 9, CORDON_WRITE); // @access
}
