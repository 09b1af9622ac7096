// expect: heap-use-after-free
// fixed-by: -DFIXED
#include "twin.h"

struct node {
    struct node *next;
    int value;
};

static struct node *push(struct node *head, int value)
{
    struct node *node = malloc(sizeof *node); // @allocated
    *node = (struct node){head, value};
    return node;
}

int main(void)
{
    for (struct node *node = push(push(NULL, 1), 2), *next; node; node = next) {
        next = node->next;
        free(node);               // @freed
        BUG(next = node->next, ); // @access
    }
}
