/* Random heap operations, as many as the argument says. `make soak` asks for 10^8. */
// args: 200000
#include <assert.h>
#include <cordon.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    static struct {
        unsigned char *start;
        unsigned size;
    } slots[24];
    unsigned long count = strtoul(argv[argc - 1], NULL, 10), live = 0;
    size_t carved_halfway = 0;
    for (unsigned long done = 0, state = 1; done < count; done++) {
        state = state * 1664525 + 1013904223;
        unsigned index = (state >> 24) % 24, size = 1 + (state >> 8) % (8U << (state >> 20) % 7);
        unsigned char *start = slots[index].start;
        unsigned old_size = slots[index].size;
        assert(!start || (start[0] == (unsigned char)old_size && start[old_size - 1] == start[0]));
        if (start && state & 0x3000) {
            free(start);
            start = NULL, size = 0;
        } else {
            start = start ? realloc(start, size) : malloc(size);
            start[0] = start[size - 1] = (unsigned char)size;
        }
        live += size - old_size;
        slots[index].start = start;
        slots[index].size = size;
        if (done % (count / 20) == 0)
            assert(cordon_check_heap() && cordon_stats().payload == live);
        if (done == count / 2)
            carved_halfway = cordon_stats().carved;
    }
    for (int i = 0; i < 24; i++)
        free(slots[i].start);
    cordon_set_quarantine(0);
    struct cordon_stats stats = cordon_stats();
    printf("%lu operations: %zu bytes carved, %zu of them in the second half; %zu are reusable\n",
           count, stats.carved, stats.carved - carved_halfway, stats.reusable_bytes);
    void *everything = malloc(stats.largest_hole - 16);
    free(everything);
    return !everything || stats.reusable_bytes != stats.carved || stats.reusable_blocks != 1;
}
