// options: --max-steps 1000000000
// boards: mps2-an385 microbit nucleo-f401re
#include "node.h"

int main(void)
{
    struct node *list = NULL;
    CORDON_ROOT(list);
    for (int round = 0; round < 2; round++) {
        for (struct node *node; (node = CORDON_GC_NEW(node)); list = node)
            CORDON_GC_SET(node, next, list);
        assert(list);
        list = NULL;
    }
    cordon_gc_collect();
    void *block = malloc(4000); /* out of what the old generation had */
    assert(block);
    free(block);
}
