// expect: memory-leak
// fixed-by: -DFIXED
#include "node.h"

int main(void)
{
    {
        struct node *root = NULL;
        CORDON_ROOT(root);
        CORDON_RC_SET(root, CORDON_RC_NEW(node)); // @allocated
        CORDON_RC_SET(root->next, root);
    }
#ifdef FIXED
    cordon_rc_sweep();
#endif
}
