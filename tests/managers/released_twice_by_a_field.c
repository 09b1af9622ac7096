// expect: double-free
#include "node.h"

int main(void)
{
    struct node *parent = NULL, *child = NULL;
    CORDON_RC_SET(parent, CORDON_RC_NEW(node));
    CORDON_RC_SET(child, CORDON_RC_NEW(node)); // @allocated
    parent->next = child;
    CORDON_RC_SET(child, NULL);  // @freed
    CORDON_RC_SET(parent, NULL); // @access
}
