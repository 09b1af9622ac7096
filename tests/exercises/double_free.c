/* Exercise: each person is to own a name. Mend copy_of(). */
// expect-output: Ada Ada
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct person {
    char *name;
};

static struct person copy_of(struct person person)
{
    return (struct person){person.name};
}

int main(void)
{
    struct person first = {strdup("Ada")}, second = copy_of(first);
    printf("%s %s\n", first.name, second.name);
    free(first.name);
    free(second.name);
}
