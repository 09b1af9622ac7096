/* Number parsing, and the other functions that take a pointer from the program. */
#define _GNU_SOURCE
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "kernel/libc/checks.h"
#include "kernel/libc/scan.h"
#include "kernel/malloc/allocation.h"

#define DATE_BYTES sizeof "Thu Jan  1 00:00:00 1970\n"

/* A parser reads the number and one byte more. If there is none, that byte follows the spaces and
 * the sign. */
static void check_parsed(const char *text, char *stop, char **end, site_t site)
{
    size_t length = stop > text ? (size_t)(stop - text) : strspn(text, " \t\n\v\f\r");
    length += stop == text && (text[length] == '-' || text[length] == '+');
    (void)READS(text, length + 1);
    if (end && WRITES_ONE(end))
        *end = stop;
}

/* newlib finds no number in a "0x" without digits, which is a zero and then an x. */
static uintmax_t past_lone_zero(uintmax_t value, const char *text, char **stop, int base)
{
    if (*stop == text && (base == 0 || base == 16))
        (void)strtol(text, stop, 10);
    return value;
}

#define PARSER(type, name, parameters, real_call, end)                                             \
    PUBLIC type __wrap_##name parameters                                                           \
    {                                                                                              \
        char *stop = NULL;                                                                         \
        (void)libc_reads(text, 1, CALLER);                                                         \
        type value = (type)(real_call);                                                            \
        check_parsed(text, stop, end, CALLER);                                                     \
        return value;                                                                              \
    }
#define INTEGER(type, name)                                                                        \
    PARSER(type, name, (const char *text, char **end, int base),                                   \
           past_lone_zero(name(text, &stop, base), text, &stop, base), end)
#define REAL(type, name)                                                                           \
    PARSER(type, name, (const char *text, char **end),                                             \
           scan_real_text(text, &stop, sizeof(type) == sizeof(float)), end)

INTEGER(long, strtol)
INTEGER(unsigned long, strtoul)
INTEGER(long long, strtoll)
INTEGER(unsigned long long, strtoull)
INTEGER(intmax_t, strtoimax)
INTEGER(uintmax_t, strtoumax)
REAL(float, strtof)
REAL(double, strtod)
REAL(long double, strtold)
PARSER(int, atoi, (const char *text), strtol(text, &stop, 10), NULL)
PARSER(long, atol, (const char *text), strtol(text, &stop, 10), NULL)
PARSER(long long, atoll, (const char *text), strtoll(text, &stop, 10), NULL)
PARSER(double, atof, (const char *text), scan_real_text(text, &stop, false), NULL)

/* clang-format off */
CHECKED(char *, getenv, (const char *name), (name), STRING(name), NULL)
CHECKED(time_t, time, (time_t *now), (now), MAY_WRITE(now), -1)
CHECKED(time_t, mktime, (struct tm *parts), (parts), WRITES_ONE(parts), -1)
CHECKED(struct tm *, gmtime_r, (const time_t *time, struct tm *parts), (time, parts),
        READS_ONE(time) && WRITES_ONE(parts), NULL)
CHECKED(struct tm *, localtime_r, (const time_t *time, struct tm *parts), (time, parts),
        READS_ONE(time) && WRITES_ONE(parts), NULL)
CHECKED(struct tm *, gmtime, (const time_t *time), (time), READS_ONE(time), NULL)
CHECKED(struct tm *, localtime, (const time_t *time), (time), READS_ONE(time), NULL)
CHECKED(char *, ctime, (const time_t *time), (time), READS_ONE(time), NULL)
CHECKED(char *, asctime, (const struct tm *parts), (parts), READS_ONE(parts), NULL)
CHECKED(char *, ctime_r, (const time_t *time, char *to), (time, to),
        READS_ONE(time) && WRITES(to, DATE_BYTES), NULL)
CHECKED(char *, asctime_r, (const struct tm *parts, char *to), (parts, to),
        READS_ONE(parts) && WRITES(to, DATE_BYTES), NULL)
/* clang-format on */

static void *allocate_for_good(bytes_t size)
{
    return allocate_from(default_manager, size, MIN_ALIGN, NO_SITE);
}

/* newlib drops the strings that the environment has had, as getenv() may have given them out. */
#define CHANGES_ENVIRONMENT(name, parameters, arguments, checks)                                   \
    PUBLIC int __wrap_##name parameters                                                            \
    {                                                                                              \
        const site_t site = CALLER;                                                                \
        (void)(checks);                                                                            \
        libc_allocator = allocate_for_good;                                                        \
        int result = name arguments;                                                               \
        libc_allocator = NULL;                                                                     \
        return result;                                                                             \
    }

/* clang-format off */
CHANGES_ENVIRONMENT(putenv, (char *entry), (entry), STRING(entry))
CHANGES_ENVIRONMENT(setenv, (const char *name, const char *value, int replaces),
                    (name, value, replaces), STRING(name) && STRING(value))
/* clang-format on */

/* Linux's sequence: 11, 10 and 10 bits from three steps of the generator in the C standard. */
WRAPPER(int, rand_r, unsigned *seed)
{
    unsigned result = 0;
    for (unsigned step = 0; step < 3 && libc_writes(seed, sizeof *seed, CALLER); step++) {
        *seed = *seed * 1103515245 + 12345;
        result = result << 10 | (*seed >> 16) % (step ? 1024 : 2048);
    }
    return (int)result;
}
