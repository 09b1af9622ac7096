// expect: null-dereference
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    struct stack {
        int items[100], top;
    } own, *stack = UNKNOWN(BUG((struct stack *)NULL, &own));
    stack->top = 0; // @access
    return UNKNOWN(stack)->top;
}
