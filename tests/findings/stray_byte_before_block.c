// expect: heap-corruption
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *packet = malloc(16); // @allocated
    unchecked_store(packet - BUG(1, 0), 0);
    free(packet); // @noticed
}
