// expect: stack-buffer-overflow
// fixed-by: -DFIXED
// input: incomprehensible
#include "twin.h"

int main(void)
{
    char word[8];
    return scanf(BUG("%s", "%7s"), word) != 1; // @access
}
