// boards: microbit nucleo-f401re
#include "node.h"

int main(void)
{
    struct node *list = NULL, *kept = NULL;
    CORDON_ROOT(list);
    CORDON_ROOT(kept);
    CORDON_RC_SET(kept, CORDON_RC_NEW(node));
    for (int round = 0; round < 2; round++) {
        for (struct node *node; (node = CORDON_RC_NEW(node)); CORDON_RC_SET(list, node))
            CORDON_RC_SET(node->next, list);
        CORDON_RC_SET(list, NULL);
        void *arena = cordon_arena(0);
        assert(arena && cordon_alloc(arena, 4000));
        cordon_release(arena);
    }
    void *block = malloc(4000);
    assert(block && cordon_rc_count(kept) == 1 && cordon_rc_validate());
    free(block);
}
