#include <assert.h>
#include <errno.h>
#include <stdlib.h>

int main(void)
{
    void *block = NULL;
    for (size_t align = 1; align < sizeof(void *); align *= 2)
        assert(posix_memalign(&block, align, 8) == EINVAL && !block);
    assert(!posix_memalign(&block, sizeof(void *), 8));
    free(block);
}
