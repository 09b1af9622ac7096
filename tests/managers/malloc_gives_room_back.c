// boards: microbit nucleo-f401re
#include "node.h"

int main(void)
{
    size_t room = cordon_stats().largest_hole - 64;
    char *kept = strdup("kept");
    free(malloc(room - 64));
    void *arena = cordon_arena(0);
    assert(arena && cordon_alloc(arena, room / 2));
    assert(!malloc(room / 2) && cordon_check_heap() && strcmp(kept, "kept") == 0);
    cordon_release(arena);
    free(kept);
    assert((kept = calloc(1, room / 2)));
    free(kept);
}
