#include <stdlib.h>

struct node {
    struct node *next;
};
char *inside, *just_past, *empty;
struct node *list;

int main(void)
{
    inside = (char *)malloc(100) + 50;
    just_past = (char *)malloc(16) + 16;
    empty = malloc(0);
    for (int i = 0; i < 100; i++) {
        struct node *node = malloc(sizeof *node);
        node->next = list;
        list = node;
    }
}
