/* A ring is built in an arena, and promoted to each of the other managers. */
#include "node.h"

static int sum_of_ring(const struct node *ring)
{
    assert(ring->next->next->next == ring && strcmp(ring->next->name, "ring") == 0);
    return ring->value + ring->next->value + ring->next->next->value;
}

int main(void)
{
    static char spaces[600];
    assert(cordon_gc_use_spaces(spaces, sizeof spaces));
    struct node *plain, *counted = NULL, *collected = NULL, *list = NULL;
    CORDON_ROOT(counted);
    CORDON_ROOT(collected);
    CORDON_ROOT(list);
    {
        CORDON_ARENA_SCOPE(0);
        struct node *first = calloc(1, sizeof *first), *last = first;
        char *name = strdup("ring");
        for (int value = 1; value <= 3; value++, last = last->next)
            *last = (struct node){value < 3 ? malloc(sizeof *last) : first, name, value};
        plain = CORDON_PROMOTE_DEEP(node, first, NULL);
        CORDON_RC_SET(counted, CORDON_PROMOTE_DEEP(node, first, cordon_rc_region()));
        collected = CORDON_PROMOTE_DEEP(node, first, cordon_gc_region());
    }
    for (int i = 0; i < 5000; i++) {
        struct node *node = CORDON_GC_NEW(node);
        node->name = plain->name; /* another manager's memory is left alone */
        CORDON_GC_SET(node, next, i % 20 ? list : NULL);
        list = node;
    }
    assert(sum_of_ring(plain) == 6 && sum_of_ring(counted) == 6 && sum_of_ring(collected) == 6);
    assert(cordon_rc_validate() && cordon_gc_validate() && cordon_check_heap());

    CORDON_RC_SET(counted->next->next->next, NULL);
    CORDON_RC_SET(counted, NULL);
    collected = list = NULL;
    cordon_gc_collect();
    assert(cordon_used(cordon_rc_region()) == 0 && cordon_used(cordon_gc_region()) == 0);
    free(plain->name);
    free(plain->next->next);
    free(plain->next);
    free(plain);
}
