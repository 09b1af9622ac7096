// expect: stack-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    float value;
    return sscanf("1.5", BUG("%lf", "%f"), &value) != 1; // @access
}
