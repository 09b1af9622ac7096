/* The wcs* and wmem* functions. Each is checked only as far as the standard lets it read. */
#define _GNU_SOURCE
#include <time.h>
#include <wchar.h>
#include <wctype.h>

#include "kernel/libc/checks.h"
#include "kernel/libc/wide_string.h"
#include "kernel/malloc/allocation.h"

#define BYTES(count)             array_size(count, sizeof(wchar_t))
#define READS_WIDE(text, count)  READS(text, BYTES(count))
#define WRITES_WIDE(text, count) WRITES(text, BYTES(count))
#define WIDE_LENGTH(text)        wide_length_up_to(text, SIZE_MAX, site)
#define WIDE_STRING(text)        (WIDE_LENGTH(text), true)

size_t wide_length_up_to(const wchar_t *text, size_t most, site_t site)
{
    (void)READS_WIDE(text, MIN(most, 1));
    size_t length = wcsnlen(text, most);
    (void)READS_WIDE(text, length + (length < most));
    return length;
}

/* For writing `count` letters at `to + kept`, from `read` letters at `from`. */
static bool may_copy(const char *name, const wchar_t *to, size_t kept, size_t count,
                     const wchar_t *from, size_t read, site_t site)
{
    return WRITES_WIDE(to + kept, count) &&
           libc_apart(name, to, BYTES(kept + MIN(count, read + 1)), from, BYTES(read), site);
}

static bool may_copy_whole(const char *name, const wchar_t *to, size_t kept, const wchar_t *from,
                           site_t site)
{
    size_t count = WIDE_LENGTH(from) + 1;
    return may_copy(name, to, kept, count, from, count, site);
}

static bool may_append(const wchar_t *to, const wchar_t *from, size_t most, site_t site)
{
    size_t length = wide_length_up_to(from, most, site);
    return may_copy("wcsncat", to, WIDE_LENGTH(to), length + 1, from, length, site);
}

/* A comparison reads up to the first difference. */
static bool may_compare(const wchar_t *a, const wchar_t *b, size_t most, bool any_case, site_t site)
{
    for (; most-- && READS_ONE(a) && READS_ONE(b) && *a; a++, b++)
        if (any_case ? towlower((wint_t)*a) != towlower((wint_t)*b) : *a != *b)
            break;
    return true;
}

#define PADS(name) may_copy(name, to, 0, count, from, wide_length_up_to(from, count, site), site)

/* clang-format off */
#define TO_FROM (wchar_t *to, const wchar_t *from), (to, from)
#define TO_FROM_COUNT (wchar_t *to, const wchar_t *from, size_t count), (to, from, count)
#define A_B (const wchar_t *a, const wchar_t *b), (a, b)
#define A_B_COUNT (const wchar_t *a, const wchar_t *b, size_t count), (a, b, count)
#define WIDE(...) CHECKED(__VA_ARGS__)

WIDE(wchar_t *, wcscpy, TO_FROM, may_copy_whole("wcscpy", to, 0, from, site), to)
WIDE(wchar_t *, wcpcpy, TO_FROM, may_copy_whole("wcpcpy", to, 0, from, site), to)
WIDE(wchar_t *, wcscat, TO_FROM, may_copy_whole("wcscat", to, WIDE_LENGTH(to), from, site), to)
WIDE(wchar_t *, wcsncpy, TO_FROM_COUNT, PADS("wcsncpy"), to)
WIDE(wchar_t *, wcpncpy, TO_FROM_COUNT, PADS("wcpncpy"), to)
WIDE(wchar_t *, wcsncat, TO_FROM_COUNT, may_append(to, from, count, site), to)
WIDE(size_t, wcsxfrm, TO_FROM_COUNT, WRITES_WIDE(to, MIN(WIDE_LENGTH(from) + 1, count)), 0)
WIDE(wchar_t *, wmemcpy, TO_FROM_COUNT,
     READS_WIDE(from, count) && may_copy("wmemcpy", to, 0, count, from, to == from ? 0 : count, site), to)
WIDE(wchar_t *, wmemmove, TO_FROM_COUNT, READS_WIDE(from, count) && WRITES_WIDE(to, count), to)
WIDE(int, wmemcmp, A_B_COUNT, READS_BOTH(a, b, BYTES(count)), 0)
WIDE(int, wcscmp, A_B, may_compare(a, b, SIZE_MAX, false, site), 0)
WIDE(int, wcscoll, A_B, may_compare(a, b, SIZE_MAX, false, site), 0)
WIDE(int, wcscasecmp, A_B, may_compare(a, b, SIZE_MAX, true, site), 0)
WIDE(int, wcsncmp, A_B_COUNT, may_compare(a, b, count, false, site), 0)
WIDE(int, wcsncasecmp, A_B_COUNT, may_compare(a, b, count, true, site), 0)
CHECKED(wchar_t *, wmemset, (wchar_t *to, wchar_t letter, size_t count), (to, letter, count),
        WRITES_WIDE(to, count), to)
CHECKED(wchar_t *, wcsrchr, (const wchar_t *text, wchar_t letter), (text, letter),
        WIDE_STRING(text), NULL)
CHECKED(wchar_t *, wcstok, (wchar_t *text, const wchar_t *marks, wchar_t **rest), (text, marks, rest),
        WRITES_ONE(rest) && WIDE_STRING(marks) &&
        (text ? WIDE_STRING(text) : !*rest || READS_WIDE(*rest, wcscspn(*rest, marks) + 1)), NULL)
/* clang-format on */

WRAPPER(size_t, wcslen, const wchar_t *text)
{
    return wide_length_up_to(text, SIZE_MAX, CALLER);
}

WRAPPER(size_t, wcsnlen, const wchar_t *text, size_t most)
{
    return wide_length_up_to(text, most, CALLER);
}

WRAPPER(const wchar_t *, wmemchr, const wchar_t *text, wchar_t letter, size_t count)
{
    const site_t site = CALLER;
    (void)READS_WIDE(text, MIN(count, 1));
    const wchar_t *found = wmemchr(text, letter, count);
    (void)READS_WIDE(text, found ? (size_t)(found - text) + 1 : count);
    return found;
}

/* A search reads `text` up to what it finds: `reach` letters, or all of it. */
#define SEARCH(type, name, key_type, key_checks, reach)                                            \
    WRAPPER(type, name, const wchar_t *text, key_type key)                                         \
    {                                                                                              \
        const site_t site = CALLER;                                                                \
        (void)((key_checks) && READS_ONE(text));                                                   \
        type found = name(text, key);                                                              \
        (void)READS_WIDE(text, reach);                                                             \
        return found;                                                                              \
    }
#define UP_TO(more) (found ? (size_t)(found - text) + (more) : wcslen(text) + 1)

SEARCH(wchar_t *, wcschr, wchar_t, true, UP_TO(1))
SEARCH(wchar_t *, wcspbrk, const wchar_t *, WIDE_STRING(key), UP_TO(1))
SEARCH(wchar_t *, wcsstr, const wchar_t *, WIDE_STRING(key), UP_TO(wcslen(key)))
SEARCH(size_t, wcsspn, const wchar_t *, WIDE_STRING(key), found + 1)
SEARCH(size_t, wcscspn, const wchar_t *, WIDE_STRING(key), found + 1)

/* A parser reads the number and one letter more. */
#define PARSER(type, name, real_call, ...)                                                         \
    WRAPPER(type, name, const wchar_t *text, wchar_t **end, ##__VA_ARGS__)                         \
    {                                                                                              \
        const site_t site = CALLER;                                                                \
        wchar_t *stop;                                                                             \
        (void)READS_ONE(text);                                                                     \
        type value = real_call;                                                                    \
        if (READS_WIDE(text, (size_t)(stop - text) + 1) && end && WRITES_ONE(end))                 \
            *end = stop;                                                                           \
        return value;                                                                              \
    }
#define INTEGER(type, name) PARSER(type, name, name(text, &stop, base), int base)

INTEGER(long, wcstol)
INTEGER(unsigned long, wcstoul)
INTEGER(long long, wcstoll)
INTEGER(unsigned long long, wcstoull)
PARSER(float, wcstof, (WIDE_LENGTH(text), wcstof(text, &stop))) /* newlib's read it all */
PARSER(double, wcstod, (WIDE_LENGTH(text), wcstod(text, &stop)))

/* Formats into the part that may be written; if that is too little, the rest is the bug. */
WRAPPER(size_t, wcsftime, wchar_t *to, size_t count, const wchar_t *pattern, const struct tm *time)
{
    const site_t site = CALLER;
    (void)(WIDE_STRING(pattern) && READS_ONE(time));
    size_t room = libc_room(to, BYTES(count)) / sizeof *to,
           length = wcsftime(to, room, pattern, time);
    if (!length && room < count && *pattern)
        (void)WRITES_WIDE(to, room + 1);
    return length;
}
