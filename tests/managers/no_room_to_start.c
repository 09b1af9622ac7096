// boards: microbit nucleo-f401re
#include <errno.h>

#include "node.h"

int main(void)
{
    void *all = malloc(cordon_stats().largest_hole - 64);
    struct node *counted = NULL;
    CORDON_ROOT(counted);
    assert(all && !CORDON_GC_NEW(node) && errno == ENOMEM);
    assert(CORDON_RC_SET(counted, CORDON_RC_NEW(node)) && !counted);
    cordon_gc_compact();
    assert(cordon_gc_validate() && cordon_rc_validate());
    free(all);
    assert(CORDON_GC_NEW(node));
}
