// expect: heap-corruption
// fixed-by: -DFIXED
#include "twin.h"

char *kept;

int main(void)
{
    kept = malloc(13); // @allocated
    unchecked_store(kept + BUG(13, 12), 0);
}
