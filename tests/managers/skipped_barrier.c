// expect: heap-corruption
#include "node.h"

int main(void)
{
    struct node *old = CORDON_GC_NEW(node);
    CORDON_ROOT(old);
    cordon_gc_pin(old);
    old->next = CORDON_GC_NEW(node);
    cordon_gc_validate(); // @noticed
}
