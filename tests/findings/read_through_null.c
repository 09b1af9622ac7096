// expect: null-dereference
// fixed-by: -DFIXED
#include "twin.h"

struct node {
    struct node *next;
    int value;
};

int main(void)
{
    struct node only = {NULL, 0}, *next = UNKNOWN(&only)->next;
    return BUG(1, next) ? next->value : 0; // @access
}
