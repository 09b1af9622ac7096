/* What libraries call once they see that their accesses are checked. */
#pragma GCC visibility push(default)
#include "kernel/include/sanitizer/asan_interface.h"
#pragma GCC visibility pop

#include "heap/shadow/check_access.h"
#include "heap/shadow/variables.h"
#include "kernel/ports/port.h"

static bool can_mark(addr_t start, bytes_t size)
{
    return size && is_shadowed(start) && size <= layout_ram().end - start && port_try_to_start();
}

void __asan_poison_memory_region(const volatile void *start, size_t size)
{
    if (can_mark(address_of(start), size)) {
        variable_lend(address_of(start));
        shadow_close_bytes(address_of(start), size, SHADOW_ON_REQUEST);
    }
}

void __asan_unpoison_memory_region(const volatile void *start, size_t size)
{
    if (can_mark(address_of(start), size))
        shadow_open_bytes(address_of(start), size);
}

void *__asan_region_is_poisoned(void *start, size_t size)
{
    return size && port_is_checking() ? pointer_to(access_first_bad(address_of(start), size))
                                      : NULL;
}

int __asan_address_is_poisoned(const volatile void *address)
{
    return __asan_region_is_poisoned((void *)address, 1) != NULL;
}

void __sanitizer_annotate_contiguous_container(const void *start, const void *end, const void *old,
                                               const void *now)
{
    addr_t from = address_of(MIN(old, now)), to = address_of(MAX(old, now));
    (void)start, (void)end;
    if (!can_mark(from, to - from))
        return;
    if (now < old)
        shadow_close_bytes(from, to - from, SHADOW_CONTAINER);
    else
        shadow_open_bytes(from, to - from);
}
