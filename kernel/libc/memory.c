/* The mem* functions. */
#define _GNU_SOURCE
#include <string.h>
#include <unistd.h>

#include "kernel/libc/checks.h"
#include "kernel/ports/port.h"
#include "kernel/tasks/task.h"

/* A loop round a long copy is so seldom outside libc that no tick might find it there. */
__attribute__((noinline)) static bool writes_in_turn(const void *to, size_t size, site_t site)
{
    if (port_is_checking() && tasks.scheduler && site_is_in_program(site))
        tasks.scheduler->catch_up();
    return WRITES(to, size);
}
#define FILLS(to, size)                                                                            \
    (likely((size) <= PLAINLY_FINE_BYTES) ? WRITES(to, size) : writes_in_turn(to, size, site))

/* The compiler assigns a structure to itself with memcpy, so that much overlap passes. */
#define COPIES(name, size)                                                                         \
    (READS(from, size) && FILLS(to, size) && (to == from || APART(name, to, from, size)))

/* clang-format off */
CHECKED(void *, memcpy, (void *to, const void *from, size_t size), (to, from, size),
        COPIES("memcpy", size), to)
CHECKED(void *, mempcpy, (void *to, const void *from, size_t size), (to, from, size),
        COPIES("mempcpy", size), (char *)to + size)
CHECKED(void *, memset, (void *to, int byte, size_t size), (to, byte, size),
        FILLS(to, size), to)
CHECKED(int, memcmp, (const void *a, const void *b, size_t size), (a, b, size),
        READS_BOTH(a, b, size), 0)
CHECKED(void *, memrchr, (const void *bytes, int byte, size_t size), (bytes, byte, size),
        READS(bytes, size), NULL)
CHECKED(void *, memmem, (const void *a, size_t a_size, const void *b, size_t b_size),
        (a, a_size, b, b_size), READS(a, a_size) && READS(b, b_size), NULL)
CHECKED(int, bcmp, (const void *a, const void *b, size_t size), (a, b, size),
        READS_BOTH(a, b, size), 0)
CHECKED_VOID(bzero, (void *to, size_t size), (to, size), WRITES(to, size))
CHECKED_VOID(explicit_bzero, (void *to, size_t size), (to, size), WRITES(to, size))
CHECKED_VOID(bcopy, (const void *from, void *to, size_t size), (from, to, size),
             READS(from, size) && WRITES(to, size))
CHECKED_VOID(swab, (const void *from, void *to, ssize_t size), (from, to, size),
             size < 2 || (READS(from, size & ~1) && WRITES(to, size & ~1)))
/* clang-format on */

/* newlib's memcpy is much the faster, and will do for ranges that are apart. */
__attribute__((noinline)) static void *move(void *to, const void *from, size_t size, site_t site)
{
    if (!READS(from, size) || !FILLS(to, size))
        return to;
    addr_t distance = address_of(to) - address_of(from);
    return distance >= size && -distance >= size ? memcpy(to, from, size) : memmove(to, from, size);
}

WRAPPER(void *, memmove, void *to, const void *from, size_t size)
{
    return size ? move(to, from, size, CALLER) : to;
}

/* These read only as far as the byte that they look for. */
static size_t searched(const void *bytes, int byte, size_t size, site_t site, const char **found)
{
    (void)READS(bytes, MIN(size, 1));
    *found = memchr(bytes, byte, size);
    size_t count = *found ? (size_t)(*found - (const char *)bytes) + 1 : size;
    (void)READS(bytes, count);
    return count;
}

WRAPPER(const void *, memchr, const void *bytes, int byte, size_t size)
{
    const char *found;
    (void)searched(bytes, byte, size, CALLER, &found);
    return found;
}

WRAPPER(void *, memccpy, void *to, const void *from, int byte, size_t size)
{
    const site_t site = CALLER;
    const char *found;
    size = searched(from, byte, size, site, &found);
    if (COPIES("memccpy", size))
        memmove(to, from, size);
    return found ? (char *)to + size : NULL;
}
