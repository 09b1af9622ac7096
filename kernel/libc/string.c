/* The str* functions. Each is checked only as far as the standard lets it read. */
#define _GNU_SOURCE
#include <ctype.h>
#include <string.h>
#include <time.h>

#include "kernel/libc/checks.h"

/* clang-format off */
CHECKED(char *, strrchr, (const char *text, int letter), (text, letter), STRING(text), NULL)
CHECKED(char *, rindex, (const char *text, int letter), (text, letter), STRING(text), NULL)
CHECKED(int, strverscmp, (const char *a, const char *b), (a, b), STRING(a) && STRING(b), 0)
CHECKED(char *, strerror_r, (int error, char *to, size_t size), (error, to, size),
        WRITES(to, MIN(strlen(strerror(error)) + 1, size)), to)
CHECKED(char *, strptime, (const char *text, const char *pattern, struct tm *parts), (text, pattern, parts),
        STRING(text) && STRING(pattern) && WRITES_ONE(parts), NULL)
CHECKED(int, strcoll, (const char *a, const char *b), (a, b), STRING(a) && STRING(b), 0)
CHECKED(char *, strlwr, (char *text), (text), STRING(text), text)
CHECKED(char *, strupr, (char *text), (text), STRING(text), text)
CHECKED(size_t, strlcpy, (char *to, const char *from, size_t size), (to, from, size),
        WRITES(to, MIN(LENGTH(from) + 1, size)), 0)
CHECKED(size_t, strxfrm, (char *to, const char *from, size_t size), (to, from, size),
        WRITES(to, MIN(LENGTH(from) + 1, size)), 0)
CHECKED(size_t, strlcat, (char *to, const char *from, size_t size), (to, from, size),
        WRITES(to, MIN(LENGTH_UP_TO(to, size) + LENGTH(from) + 1, size)), 0)
CHECKED(char *, strtok_r, (char *text, const char *marks, char **rest), (text, marks, rest),
        WRITES_ONE(rest) && STRING(marks) &&
        (text ? STRING(text) : !*rest || READS(*rest, strcspn(*rest, marks) + 1)), NULL)
/* clang-format on */

WRAPPER(size_t, strlen, const char *text)
{
    return libc_length(text, CALLER);
}

WRAPPER(size_t, strnlen, const char *text, size_t most)
{
    return libc_length_up_to(text, most, CALLER);
}

/* newlib keeps the rest of the text to itself, so a later call is checked by what it returns. */
WRAPPER(char *, strtok, char *text, const char *marks)
{
    const site_t site = CALLER;
    (void)(STRING(marks) && text && STRING(text));
    char *token = strtok(text, marks);
    (void)(token && !text && STRING(token));
    return token;
}

/* newlib's loses a last field that is empty. */
WRAPPER(char *, strsep, char **rest, const char *marks)
{
    const site_t site = CALLER;
    if (!WRITES_ONE(rest) || !STRING(marks) || !*rest)
        return NULL;
    char *field = *rest, *end = field + strcspn(field, marks);
    (void)READS(field, (size_t)(end - field) + 1);
    *rest = *end ? end + 1 : NULL;
    if (*end && WRITES_ONE(end))
        *end = 0;
    return field;
}

/* Copies `length` letters, of `read` bytes that were read, and zeros up to `size` bytes. */
HOT char *copy(const char *name, char *to, size_t size, const char *from, size_t length,
               size_t read, site_t site)
{
    if (WRITES(to, size) && libc_apart(name, to, MIN(size, length + 1), from, read, site)) {
        memcpy(to, from, length);
        if (size == length + 1)
            to[length] = 0;
        else
            memset(to + length, 0, size - length);
    }
    return to + length;
}

static char *copy_whole(const char *name, char *to, const char *from, site_t site)
{
    size_t length = LENGTH(from);
    return copy(name, to, length + 1, from, length, length + 1, site);
}

static char *copy_padded(const char *name, char *to, const char *from, size_t size, site_t site)
{
    size_t length = LENGTH_UP_TO(from, size);
    return copy(name, to, size, from, length, MIN(length + 1, size), site);
}

WRAPPER(char *, strcpy, char *to, const char *from)
{
    (void)copy_whole("strcpy", to, from, CALLER);
    return to;
}

WRAPPER(char *, stpcpy, char *to, const char *from)
{
    return copy_whole("stpcpy", to, from, CALLER);
}

WRAPPER(char *, strncpy, char *to, const char *from, size_t size)
{
    (void)copy_padded("strncpy", to, from, size, CALLER);
    return to;
}

WRAPPER(char *, stpncpy, char *to, const char *from, size_t size)
{
    return copy_padded("stpncpy", to, from, size, CALLER);
}

/* The source may not overlap the text that is added to, either. */
static char *append(const char *name, char *to, const char *from, size_t length, size_t read,
                    site_t site)
{
    size_t before = LENGTH(to);
    if (WRITES(to + before, length + 1) &&
        libc_apart(name, to, before + length + 1, from, length ? read : 0, site)) {
        memmove(to + before, from, length);
        to[before + length] = 0;
    }
    return to;
}

WRAPPER(char *, strcat, char *to, const char *from)
{
    size_t length = libc_length(from, CALLER);
    return append("strcat", to, from, length, length + 1, CALLER);
}

WRAPPER(char *, strncat, char *to, const char *from, size_t most)
{
    size_t length = libc_length_up_to(from, most, CALLER);
    return append("strncat", to, from, length, MIN(length + 1, most), CALLER);
}

/* How many bytes are in whole words that are equal and hold no zero. */
HOT size_t equal_words(const char *a, const char *b)
{
    if ((address_of(a) | address_of(b)) % 4)
        return 0;
    const unsigned *x = (const unsigned *)a, *y = (const unsigned *)b;
    while (!((*x - 0x01010101) & ~*x & 0x80808080) &&
           *x == *y) /* bytes after a zero may be unset */
        x++, y++;
    return (size_t)((const char *)x - a);
}

/* A comparison reads up to the first difference. */
HOT int compare(const char *a, const char *b, size_t most, bool any_case, site_t site)
{
    if (unlikely(address_of(a) < NULL_ZONE || address_of(b) < NULL_PAGE))
        libc_ask_about_both(a, b, MIN(most, 1), site);
    size_t count = most == SIZE_MAX && !any_case ? equal_words(a, b) : 0;
    int x = 0, y = 0;
    while (most == SIZE_MAX || count < most) {
        x = (uint8_t)a[count];
        y = (uint8_t)b[count++];
        if (any_case) {
            x = tolower(x);
            y = tolower(y);
        }
        if (x != y || !x)
            break;
    }
    (void)READS_BOTH(a, b, count);
    return x - y;
}

WRAPPER(int, strcmp, const char *a, const char *b)
{
    return compare(a, b, SIZE_MAX, false, CALLER);
}

WRAPPER(int, strncmp, const char *a, const char *b, size_t most)
{
    return compare(a, b, most, false, CALLER);
}

WRAPPER(int, strcasecmp, const char *a, const char *b)
{
    return compare(a, b, SIZE_MAX, true, CALLER);
}

WRAPPER(int, strncasecmp, const char *a, const char *b, size_t most)
{
    return compare(a, b, most, true, CALLER);
}

/* A search reads `text` up to what it finds: `reach` bytes, or all of it. So a loop of searches
 * through a long text stays linear. */
#define SEARCH(type, name, key_type, key_checks, reach)                                            \
    WRAPPER(type, name, const char *text, key_type key)                                            \
    {                                                                                              \
        const site_t site = CALLER;                                                                \
        (void)((key_checks) && (address_of(text) >= NULL_ZONE || READS(text, 1)));                 \
        type found = name(text, key);                                                              \
        (void)READS(text, reach);                                                                  \
        return found;                                                                              \
    }
#define UP_TO(more) (found ? (size_t)(found - text) + (more) : strlen(text) + 1)

SEARCH(char *, strchr, int, true, UP_TO(1))
SEARCH(char *, index, int, true, UP_TO(1))
SEARCH(char *, strchrnul, int, true, UP_TO(1))
SEARCH(char *, strpbrk, const char *, STRING(key), UP_TO(1))
SEARCH(char *, strstr, const char *, STRING(key), UP_TO(strlen(key)))
SEARCH(char *, strcasestr, const char *, STRING(key), UP_TO(strlen(key)))
SEARCH(size_t, strspn, const char *, STRING(key), found + 1)
SEARCH(size_t, strcspn, const char *, STRING(key), found + 1)

/* Formats into the part that may be written; if that is too little, the rest is the bug. */
WRAPPER(size_t, strftime, char *to, size_t size, const char *pattern, const struct tm *time)
{
    const site_t site = CALLER;
    (void)(STRING(pattern) && READS_ONE(time));
    size_t room = libc_room(to, size), length = strftime(to, room, pattern, time);
    if (!length && room < size && *pattern)
        (void)WRITES(to, room + 1);
    return length;
}
