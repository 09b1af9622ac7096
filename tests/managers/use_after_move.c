// expect: E3060
#include "node.h"

int main(void)
{
    struct node *root = CORDON_GC_NEW(node), *unrooted = root;
    CORDON_ROOT(root);
    cordon_gc_collect_young(); // @freed
    root->value = 1;
    unrooted->value = 2; // @access
}
