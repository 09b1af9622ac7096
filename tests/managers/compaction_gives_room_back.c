// options: --max-steps 1000000000
// boards: microbit nucleo-f401re
#include "node.h"

static struct node *list;

static size_t largest_block(void)
{
    size_t size = 1 << 23;
    void *block;
    while (!(block = cordon_alloc(cordon_gc_region(), size)))
        size -= size / 8 + 1;
    free(block);
    return size;
}

int main(void)
{
    CORDON_GLOBAL_ROOT(list);
    struct node *pinned = NULL;
    size_t count = 0;
    for (struct node *node; (node = CORDON_GC_NEW(node)); list = node) {
        node->value = (int)++count;
        CORDON_GC_SET(node, next, list);
        if (count == 1)
            cordon_gc_pin(&(pinned = node)->value);
    }
    for (struct node *node = list; node && node->next && node->next->next; node = node->next)
        CORDON_GC_SET(node, next, node->next->next);
    cordon_gc_collect();
    size_t wanted = count * sizeof *list;
    assert(largest_block() < wanted);

    cordon_gc_compact();
    void *block = malloc(wanted);
    assert(block && cordon_gc_validate());
    free(block);
    struct node *node = list;
    for (; node->next; node = node->next, count -= 2)
        assert(node->value == (int)count);
    assert(node == pinned && node->value == 1);
}
