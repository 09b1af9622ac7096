// expect: memory-leak
// fixed-by: -DFIXED
#include "twin.h"

struct peer {
    struct peer *other;
};
struct peer *volatile first;

int main(void)
{
    for (int i = 0; i < 2; i++) {
        struct peer *peer = malloc(sizeof *peer); // @allocated
        peer->other = first ? first : peer;
        peer->other->other = peer;
        first = peer;
    }
    BUG(first = NULL, );
}
