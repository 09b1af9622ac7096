#include <assert.h>
#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    volatile size_t sizes[] = {SIZE_MAX, SIZE_MAX - 7, SIZE_MAX - 19, 8 << 20}, side = 65536;
    char *kept = strdup("kept");
    for (int i = 0; i < 4; i++) {
        errno = 0;
        assert(!malloc(sizes[i]) && errno == ENOMEM);
        assert(!realloc(kept, sizes[i]) && !memalign(64, sizes[i]) && !calloc(1, sizes[i]));
    }
    assert(!calloc(side, side) && !reallocarray(kept, side, side));
    assert(strcmp(kept, "kept") == 0 && malloc_usable_size(kept) == 5);
    assert(!realloc(kept, 0));
    void *aligned;
    assert(posix_memalign(&aligned, 24, 8) == EINVAL && !posix_memalign(&aligned, 256, 8));
    assert((uintptr_t)aligned % 256 == 0);
    free(aligned);
    free(NULL);
}
