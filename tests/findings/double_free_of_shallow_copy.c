// expect: double-free
// fixed-by: -DFIXED
#include "twin.h"

struct person {
    char *name;
};

int main(void)
{
    struct person a = {strdup("Ada")}; // @allocated
    struct person b = BUG(a, {strdup(a.name)});
    free(a.name); // @freed
    free(b.name); // @access
}
