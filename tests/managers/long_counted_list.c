// boards: mps2-an385 mps3-an547
// options: --stack-size 2K
#include "node.h"

int main(void)
{
    {
        struct node *head = NULL;
        CORDON_ROOT(head);
        for (int i = 0; i < 10000; i++) {
            struct node *node = CORDON_RC_NEW(node);
            CORDON_RC_SET(node->next, head);
            CORDON_RC_SET(head, node);
        }
        assert(cordon_rc_count(head) == 1 && cordon_rc_validate());
        assert(cordon_used(head) == 10000 * sizeof *head);
    }
    return cordon_used(cordon_rc_region());
}
