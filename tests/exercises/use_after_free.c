/* Exercise: the list is freed, but not safely. Mend free_list(). */
// expect-output: freed 3 nodes
#include <stdio.h>
#include <stdlib.h>

struct node {
    struct node *next;
};

static int free_list(struct node *node)
{
    int count = 0;
    for (; node; node = node->next, count++)
        free(node);
    return count;
}

int main(void)
{
    struct node *list = NULL;
    for (int i = 0; i < 3; i++) {
        struct node *node = malloc(sizeof *node);
        node->next = list;
        list = node;
    }
    printf("freed %d nodes\n", free_list(list));
}
