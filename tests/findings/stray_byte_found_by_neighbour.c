// expect: heap-corruption
// fixed-by: -DFIXED
#include "twin.h"

int main(void)
{
    char *packet = malloc(13); // @allocated
    char *next = malloc(13);
    unchecked_store(packet + BUG(13, 12), 0);
    free(next); // @noticed
    free(packet);
}
