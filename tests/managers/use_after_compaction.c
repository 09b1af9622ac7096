// expect: E3060
#include "node.h"

int main(void)
{
    struct node *list = NULL, *model = calloc(1, sizeof *model);
    CORDON_ROOT(list);
    for (int i = 0; i < 4; i++) {
        model->next = list;
        list = CORDON_PROMOTE_DEEP(node, model, cordon_gc_region()); // @allocated
    }
    struct node *unrooted = list->next;
    cordon_gc_compact(); // @freed
    list->next->value = 1;
    unrooted->value = 2; // @access
}
