// expect: double-free
#include "node.h"

int main(void)
{
    struct node *owner = NULL, *copy = NULL;
    CORDON_RC_SET(owner, CORDON_RC_NEW(node)); // @allocated
    copy = owner;
    CORDON_RC_SET(copy, NULL);  // @freed
    CORDON_RC_SET(owner, NULL); // @access
}
