// expect: E3060
#include "node.h"

int main(void)
{
    struct node *pinned = CORDON_GC_NEW(node);
    cordon_gc_pin(pinned);
    cordon_gc_collect_young();
    pinned->value = 1;
    cordon_gc_collect(); // @freed
    pinned->value = 2;   // @access
}
