// expect: heap-buffer-overflow
// fixed-by: -DFIXED
#include "twin.h"

struct record {
    int fields[10];
};

int main(void)
{
    struct record local = {{UNKNOWN(1)}};
    struct record *stored = malloc(sizeof *stored - BUG(4, 0)); // @allocated
    *UNKNOWN(stored) = local;                                   // @access
    free(stored);
}
