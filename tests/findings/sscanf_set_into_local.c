// expect: stack-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char key[4];
    return sscanf("timeout=5", BUG("%[a-z]", "%3[a-z]"), key) != 1; // @access
}
