#include <stdio.h>
#include <stdlib.h>

struct node {
    struct node *next;
    int value;
};

static struct node *list_push(struct node *head, int value)
{
    struct node *node = malloc(sizeof *node);
    *node = (struct node){head, value};
    return node;
}

static void list_pop(struct node *head)
{
    free(head);
}

static int list_sum(const struct node *node)
{
    int total = 0;
    for (; node; node = node->next)
        total += node->value;
    return total;
}

int main(void)
{
    struct node *list = list_push(list_push(NULL, 1), 2);
    list_pop(list);
    printf("%d\n", list_sum(list));
}
