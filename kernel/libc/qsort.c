/* qsort() as a merge sort, so that equal items keep their order, as they do on a desktop. */
#include <stdlib.h>
#include <string.h>

#include "hal/mem.h"
#include "kernel/libc/checks.h"

struct sort {
    size_t size;
    int (*compare)(const void *, const void *);
    char *scratch;
};

static void merge_sort(const struct sort *sort, char *items, size_t count)
{
    if (count < 2)
        return;
    size_t size = sort->size;
    char *left = items, *middle = items + count / 2 * size, *end = items + count * size;
    merge_sort(sort, left, count / 2);
    merge_sort(sort, middle, count - count / 2);

    char *right = middle, *out = sort->scratch;
    for (; left < middle && right < end; out += size) {
        char **least = sort->compare(left, right) <= 0 ? &left : &right;
        memcpy(out, *least, size);
        *least += size;
    }
    memcpy(out, left, (size_t)(middle - left));
    memcpy(items, sort->scratch, (size_t)(right - items));
}

WRAPPER(void, qsort, void *items, size_t count, size_t size,
        int (*compare)(const void *, const void *))
{
    if (count < 2 || !libc_writes(items, count * size, CALLER))
        return;
    struct sort sort = {size, compare, pointer_to(mem_map(count * size))};
    if (sort.scratch) {
        merge_sort(&sort, items, count);
        mem_unmap(address_of(sort.scratch), count * size);
    } else {
        qsort(items, count, size, compare);
    }
    __asm__ volatile(""); /* no tail call: a backtrace from `compare` needs this frame */
}
