/* Conversions between bytes and wide letters. How far one will write is learnt from a dry run. */
#define _GNU_SOURCE
#include <limits.h>
#include <stdlib.h>
#include <wchar.h>

#include "kernel/libc/checks.h"
#include "kernel/libc/wide_string.h"

#define FAILED ((size_t)-1)

static mbstate_t copy_of(const mbstate_t *state, site_t site)
{
    return state && WRITES_ONE(state) ? *state : (mbstate_t){0};
}

/* `count` bounds the letters written, and `most` the bytes read. */
static bool may_widen(const wchar_t *to, const char *from, size_t most, size_t count,
                      const mbstate_t *state, site_t site)
{
    mbstate_t own = copy_of(state, site);
    size_t length = LENGTH_UP_TO(from, to && MB_CUR_MAX == 1 ? MIN(most, count) : most);
    size_t letters = mbsnrtowcs(NULL, &from, length, 0, &own);
    return !to || letters == FAILED ||
           WRITES(to, MIN(letters + (length < most), count) * sizeof *to);
}

/* `size` bounds the bytes written, and `most` the letters read. */
static bool may_narrow(const char *to, const wchar_t *from, size_t most, size_t size,
                       const mbstate_t *state, site_t site)
{
    mbstate_t own = copy_of(state, site);
    size_t length = wide_length_up_to(from, to ? MIN(most, size) : most, site);
    size_t bytes = wcsnrtombs(NULL, &from, length, 0, &own);
    return !to || bytes == FAILED || WRITES(to, MIN(bytes + (length < most), size));
}

static bool may_widen_one(const wchar_t *to, const char *from, size_t most, const mbstate_t *state,
                          site_t site)
{
    mbstate_t own = copy_of(state, site);
    if (!from || !most || !READS_ONE(from))
        return true;
    size_t used = mbrtowc(NULL, from, most, &own);
    return READS(from, used == FAILED ? 1 : MIN(used, most)) && MAY_WRITE(to);
}

static bool may_narrow_one(const char *to, wchar_t letter, const mbstate_t *state, site_t site)
{
    char bytes[MB_LEN_MAX];
    mbstate_t own = copy_of(state, site);
    size_t size = wcrtomb(bytes, letter, &own);
    return !to || size == FAILED || WRITES(to, size);
}

/* newlib-nano's own cannot do without a state, or give a length for a null destination. */
static size_t widen(wchar_t *to, const char **from, size_t most, size_t count, mbstate_t *state,
                    site_t site)
{
    bool may = WRITES_ONE(from) && may_widen(to, *from, most, count, state, site);
    return may ? mbsnrtowcs(to, from, most, count, state ? state : &(mbstate_t){0}) : FAILED;
}

static size_t narrow(char *to, const wchar_t **from, size_t most, size_t size, mbstate_t *state,
                     site_t site)
{
    bool may = WRITES_ONE(from) && may_narrow(to, *from, most, size, state, site);
    return may ? wcsnrtombs(to, from, most, size, state ? state : &(mbstate_t){0}) : FAILED;
}

/* clang-format off */
SHORT_WRAPPER(size_t, mbstowcs, widen(to, &from, SIZE_MAX, count, NULL, CALLER),
              wchar_t *to, const char *from, size_t count)
SHORT_WRAPPER(size_t, mbsrtowcs, widen(to, from, SIZE_MAX, count, state, CALLER),
              wchar_t *to, const char **from, size_t count, mbstate_t *state)
SHORT_WRAPPER(size_t, mbsnrtowcs, widen(to, from, most, count, state, CALLER),
              wchar_t *to, const char **from, size_t most, size_t count, mbstate_t *state)
SHORT_WRAPPER(size_t, wcstombs, narrow(to, &from, SIZE_MAX, size, NULL, CALLER),
              char *to, const wchar_t *from, size_t size)
SHORT_WRAPPER(size_t, wcsrtombs, narrow(to, from, SIZE_MAX, size, state, CALLER),
              char *to, const wchar_t **from, size_t size, mbstate_t *state)
SHORT_WRAPPER(size_t, wcsnrtombs, narrow(to, from, most, size, state, CALLER),
              char *to, const wchar_t **from, size_t most, size_t size, mbstate_t *state)
CHECKED(int, mbtowc, (wchar_t *to, const char *from, size_t most), (to, from, most),
        may_widen_one(to, from, most, NULL, site), -1)
CHECKED(size_t, mbrtowc, (wchar_t *to, const char *from, size_t most, mbstate_t *state),
        (to, from, most, state), may_widen_one(to, from, most, state, site), FAILED)
CHECKED(int, mblen, (const char *from, size_t most), (from, most),
        may_widen_one(NULL, from, most, NULL, site), -1)
CHECKED(size_t, mbrlen, (const char *from, size_t most, mbstate_t *state), (from, most, state),
        may_widen_one(NULL, from, most, state, site), FAILED)
CHECKED(int, wctomb, (char *to, wchar_t letter), (to, letter),
        may_narrow_one(to, letter, NULL, site), -1)
CHECKED(size_t, wcrtomb, (char *to, wchar_t letter, mbstate_t *state), (to, letter, state),
        may_narrow_one(to, letter, state, site), FAILED)
/* clang-format on */
