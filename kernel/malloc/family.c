/* Every allocator symbol of newlib but malloc() and free(), which entry.h has. One that was
 * missing here would be linked from newlib, and misread Cordon's blocks. */
#define _GNU_SOURCE
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/console/console.h"
#include "kernel/libc/checks.h"
#include "kernel/malloc/allocation.h"
#include "kernel/ports/runtime.h"

enum {
    PAGE = 4096
};

static void *zeroed(void *pointer, bytes_t size)
{
    return pointer ? memset(pointer, 0, size) : NULL;
}

static bool is_power_of_two(size_t value)
{
    return value && !(value & (value - 1));
}

static void *aligned(size_t align, size_t size, site_t site)
{
    if (is_power_of_two(align))
        return allocate(size, MAX(align, MIN_ALIGN), site);
    errno = EINVAL;
    return NULL;
}

PUBLIC void *calloc(size_t count, size_t size)
{
    return zeroed(allocate(array_size(count, size), MIN_ALIGN, CALLER), count * size);
}

PUBLIC void *realloc(void *pointer, size_t size)
{
    return reallocate(pointer, size, CALLER);
}

PUBLIC WEAK void *reallocarray(void *pointer, size_t count, size_t size)
{
    return reallocate(pointer, array_size(count, size), CALLER);
}

PUBLIC WEAK void *reallocf(void *pointer, size_t size)
{
    void *moved = reallocate(pointer, size, CALLER);
    if (!moved && size)
        release(pointer, CALLER);
    return moved;
}

PUBLIC void *memalign(size_t align, size_t size)
{
    return aligned(align, size, CALLER);
}
PUBLIC void *aligned_alloc(size_t align, size_t size) __attribute__((alias("memalign")));

PUBLIC WEAK int posix_memalign(void **result, size_t align, size_t size)
{
    if (!is_power_of_two(align) || align < sizeof(void *))
        return EINVAL;
    void *pointer = aligned(align, size, CALLER);
    if (pointer && libc_writes(result, sizeof *result, CALLER))
        *result = pointer;
    return pointer ? 0 : ENOMEM;
}

PUBLIC void *valloc(size_t size)
{
    return aligned(PAGE, size, CALLER);
}

PUBLIC void *pvalloc(size_t size)
{
    return aligned(PAGE, MAX(size, round_up(MAX(size, 1), PAGE)), CALLER);
}

PUBLIC size_t malloc_usable_size(void *pointer)
{
    bytes_t size;
    if (!pointer)
        return 0;
    struct manager *manager = manager_of(address_of(pointer));
    if (manager->ops->size_of(manager, address_of(pointer), &size))
        return size;
    if (check_access_at(address_of(pointer), 1, ACTION_READ, CALLER))
        finding_raise(&(struct finding){FINDING_INVALID_FREE, ACTION_OTHER, CALLER,
                                        address_of(pointer), .culprit = address_of(pointer),
                                        .detail = "malloc_usable_size of what is no block"});
    return 0;
}

PUBLIC struct mallinfo mallinfo(void)
{
    struct totals totals;
    port_ensure_started();
    manager_totals(default_manager, &totals);
    size_t carved = totals.bounds.bump - totals.bounds.base, used = totals.bytes[BLOCK_ALLOCATED];
    return (struct mallinfo){.arena = carved, .uordblks = used, .fordblks = carved - used};
}

PUBLIC void malloc_stats(void)
{
    struct mallinfo info = mallinfo();
    console_print(CHANNEL_ERR, "carved bytes = %u\nin use bytes = %u\n", info.arena, info.uordblks);
}

/* There is nothing to tune or to trim. */
PUBLIC int mallopt(int parameter, int value)
{
    (void)parameter, (void)value;
    return 0;
}

PUBLIC int malloc_trim(size_t padding)
{
    (void)padding;
    return 0;
}

/* libc calls these for its own buffers. */
#define STATE __attribute__((unused)) struct _reent *state

void *(*libc_allocator)(bytes_t size);

static void *libc_allocate(bytes_t size, site_t site)
{
    return libc_allocator ? libc_allocator(size) : allocate(size, MIN_ALIGN, site);
}

PUBLIC void *_malloc_r(STATE, size_t size)
{
    return libc_allocate(size, CALLER);
}

PUBLIC void *_calloc_r(STATE, size_t count, size_t size)
{
    return zeroed(libc_allocate(array_size(count, size), CALLER), count * size);
}

PUBLIC void *_memalign_r(STATE, size_t align, size_t size)
{
    return aligned(align, size, CALLER);
}

PUBLIC void *_realloc_r(STATE, void *pointer, size_t size)
{
    return reallocate(pointer, size, CALLER);
}

PUBLIC void _free_r(STATE, void *pointer)
{
    release(pointer, CALLER);
}

PUBLIC size_t _malloc_usable_size_r(STATE, void *pointer)
{
    return malloc_usable_size(pointer);
}

PUBLIC struct mallinfo _mallinfo_r(STATE)
{
    return mallinfo();
}

PUBLIC void _malloc_stats_r(STATE)
{
    malloc_stats();
}

PUBLIC int _mallopt_r(STATE, int parameter, int value)
{
    return mallopt(parameter, value);
}
