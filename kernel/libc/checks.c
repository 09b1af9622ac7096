#define _GNU_SOURCE
#include "kernel/libc/checks.h"

#include <string.h>

#include "kernel/runtime.h"
#include "kernel/verdict.h"

bool libc_may_go_on(const void *pointer, size_t size)
{
    return !runtime_is_checking() || verdict.reporting ||
           verdict_will_undo(address_of(pointer) + size);
}

/* Where there is no MPU, the null page can be read, and may look like a string. */
static void check_not_null(const char *text, site_t site)
{
    if (unlikely(address_of(text) < NULL_PAGE))
        (void)READS(text, 1);
}

size_t libc_length(const char *text, site_t site)
{
    check_not_null(text, site);
    size_t length = strlen(text);
    (void)READS(text, length + 1);
    return length;
}

size_t libc_length_up_to(const char *text, size_t most, site_t site)
{
    if (most)
        check_not_null(text, site);
    size_t length = strnlen(text, most);
    (void)READS(text, length + (length < most));
    return length;
}

bool libc_apart(const char *name, const void *to, size_t to_size, const void *from,
                size_t from_size, site_t site)
{
    addr_t target = address_of(to), source = address_of(from);
    if (unlikely(to_size && from_size &&
                 (target - source < from_size || source - target < to_size)))
        finding_raise(&(struct finding){FINDING_OVERLAP, ACTION_OTHER, site, target, from_size,
                                        .culprit = source, .detail = name});
    return true;
}

size_t libc_room(const void *pointer, size_t size)
{
    if (address_of(pointer) < NULL_PAGE)
        return 0;
    addr_t bad = runtime_is_checking() ? access_first_bad(address_of(pointer), size) : 0;
    return bad ? bad - address_of(pointer) : size;
}
