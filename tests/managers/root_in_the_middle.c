// expect: heap-corruption
#include "node.h"

int main(void)
{
    struct node *node = CORDON_GC_NEW(node);
    CORDON_ROOT(node);
    int *value = &node->value;
    CORDON_ROOT(value);
    cordon_gc_compact();
}
