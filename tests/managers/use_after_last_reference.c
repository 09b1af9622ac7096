// expect: E3060
#include "node.h"

int main(void)
{
    struct node *root = NULL, *borrowed = CORDON_RC_NEW(node); // @allocated
    CORDON_ROOT(root);
    CORDON_RC_SET(root, borrowed);
    CORDON_RC_SET(root, NULL); // @freed
    borrowed->value = 1;       // @access
}
