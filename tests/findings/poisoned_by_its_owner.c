// expect: use-after-poison
// fixed-by: -DFIXED
#include "twin.h"

#include <sanitizer/asan_interface.h>

int main(void)
{
    static _Alignas(8) char workspace[64];
    ASAN_POISON_MEMORY_REGION(workspace, sizeof workspace);
    ASAN_UNPOISON_MEMORY_REGION(workspace + 8, 13);
    return UNKNOWN(&workspace[0])[BUG(21, 20)]; // @access
}
