// expect: uninitialised-read
#include <stdlib.h>

int main(void)
{
    struct node {
        int value;
        struct node *next;
    } *head = malloc(sizeof *head);
    head->value = 1;
    for (struct node *at = head; at; at = at->next)
        at->value++;
    free(head);
}
