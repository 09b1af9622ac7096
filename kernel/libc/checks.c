#define _GNU_SOURCE
#include "kernel/libc/checks.h"

#include <string.h>

#include "kernel/ports/runtime.h"
#include "kernel/report/keep_going.h"
#include "kernel/report/verdict.h"

bool libc_may_go_on(const void *pointer, size_t size)
{
    return !port_is_checking() || verdict.reporting || verdict.has_just_suppressed ||
           keep_going_will_undo(address_of(pointer) + size);
}

void libc_ask_about_both(const void *a, const void *b, size_t size, site_t site)
{
    (void)check_access_at(address_of(a), size, ACTION_READ, site);
    (void)check_access_at(address_of(b), size, ACTION_READ, site);
}

/* Where there is no MPU, the null page can be read, and may look like a string. */
HOT void check_not_null(const char *text, site_t site)
{
    if (unlikely(address_of(text) < NULL_ZONE))
        (void)READS(text, 1);
}

/* Most strings are short, and strlen() is slow to start. */
HOT size_t length_of(const char *text)
{
    if (FOR_SIZE)
        return strlen(text);
#pragma GCC unroll 8
    for (size_t length = 0; length < 8; length++)
        if (!text[length])
            return length;
    return 8 + strlen(text + 8);
}

size_t libc_length(const char *text, site_t site)
{
    check_not_null(text, site);
    size_t length = length_of(text);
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

void libc_raise_overlap(const char *name, const void *to, const void *from, size_t size,
                        site_t site)
{
    finding_raise(&(struct finding){FINDING_OVERLAP, ACTION_OTHER, site, address_of(to), size,
                                    .culprit = address_of(from), .detail = name});
}

size_t libc_room(const void *pointer, size_t size)
{
    if (address_of(pointer) < NULL_ZONE)
        return 0;
    addr_t bad = port_is_checking() ? access_first_bad(address_of(pointer), size) : 0;
    return bad ? bad - address_of(pointer) : size;
}
