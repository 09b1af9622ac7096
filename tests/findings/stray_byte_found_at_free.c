// expect: heap-corruption
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *packet = malloc(13); // @allocated
    unchecked_store(packet + BUG(13, 12), 0);
    free(packet); // @noticed
}
