/* Wide text in blocks of exactly the right size, so that a check that reaches too far shows. */
#include "show.h"

#include <time.h>
#include <unistd.h>
#include <wchar.h>

static void copies(wchar_t *w, const wchar_t *cut)
{
    AT(wcpcpy(w, L"abc"), w), AT(wcpncpy(w, cut, 2), w), AT(wcsncpy(w, L"a", 4), w);
    NUMBER(wcslen(wcscat(w, L"bc"))), NUMBER(wcsnlen(cut, 2));
    NUMBER(wcslen(wcsncat(wcscpy(w, L"a"), cut, 2))), NUMBER(wcsxfrm(w, L"abc", 99));
    NUMBER(wmemcpy(w, cut, 2)[1]), NUMBER(wmemmove(w + 1, w, 3)[2]);
}

static void searches(wchar_t *w, const wchar_t *cut)
{
    wchar_t *rest;
    SIGN(wmemcmp(cut, L"xz", 2)), SIGN(wcscmp(cut, L"xa")), SIGN(wcscoll(L"a", L"b"));
    SIGN(wcscasecmp(L"Ab", L"aB")), SIGN(wcsncmp(cut, L"xyz", 2));
    SIGN(wcsncasecmp(cut, L"XYZ", 2)), AT(wmemchr(cut, 'y', 2), cut), AT(wcschr(cut, 'y'), cut);
    wcscpy(w, L"a,b");
    AT(wcsrchr(w, 'b'), w), AT(wcspbrk(w, L"b,"), w), AT(wcsstr(w, L",b"), w);
    NUMBER(wcsspn(w, L",a")), NUMBER(wcscspn(w, L"x")), AT(wcstok(w, L",", &rest), w);
    AT(wcstok(NULL, L",", &rest), w), AT(wcstok(NULL, L",", &rest), w);
    NUMBER(wcstol(wcscpy(w, L"12x"), &rest, 10)), AT(rest, w), NUMBER(wcstoul(w, NULL, 16));
    NUMBER(wcstoll(w, NULL, 8)), NUMBER(wcstoull(w, NULL, 0));
    NUMBER(wcstof(wcscpy(w, L"1.5"), NULL) * 2), NUMBER(wcstod(w, NULL) * 4);
    NUMBER(wcsftime(w, 99, L"%d.", &(struct tm){.tm_mday = 7}));
}

static void conversions(wchar_t *w, char *b)
{
    const char *narrow = "abc";
    const wchar_t *wide = L"abc";
    NUMBER(mbstowcs(w, "abc", 99)), NUMBER(mbstowcs(w, "abcdef", 4)),
        NUMBER(mbstowcs(NULL, "a", 0));
    NUMBER(wcstombs(b, w, 4)), NUMBER(wcstombs(b, L"abc", 99));
    NUMBER(mbsnrtowcs(w, &narrow, 1, 99, NULL)), NUMBER(mbsrtowcs(w, &narrow, 99, NULL));
    NUMBER(wcsnrtombs(b, &wide, 1, 99, NULL)), NUMBER(wcsrtombs(b, &wide, 99, NULL));
    NUMBER(wctomb(b + 3, 'a')), NUMBER(wcrtomb(b + 3, 'b', NULL)), NUMBER(mbtowc(w + 3, b + 3, 9));
    NUMBER(mbrtowc(w + 3, b + 3, 9, NULL)), NUMBER(mblen(b + 3, 9)), NUMBER(mbrlen(b + 3, 9, NULL));
}

static void older_names(char *b)
{
    struct tm day;
    char message[64];
    bzero(b, 4), explicit_bzero(b, 4), bcopy("aba", b, 4), NUMBER(bcmp(b, "aba", 4));
    AT(index(b, 'b'), b), AT(rindex(b, 'a'), b), swab("xy", b, 2), TEXT(b);
    SIGN(strverscmp("a9", "a10")), NUMBER(strptime("7", "%d", &day) ? day.tm_mday : 0);
    TEXT(strerror_r(ENOENT, message, sizeof message));
    NUMBER(putenv("A=1")), NUMBER(setenv("A", "22", 1)), TEXT(getenv("A"));
}

int main(void)
{
    wchar_t *w = malloc(4 * sizeof *w), *cut = wmemcpy(malloc(2 * sizeof *w), L"xy", 2);
    char *b = malloc(4);
    copies(w, cut), searches(w, cut), conversions(w, b), older_names(b);

    fpos_t place;
    FILE *file = fmemopen(memcpy(b, "abcd", 4), 4, "r");
    NUMBER(fseeko(file, 1, SEEK_SET)), NUMBER(fgetpos(file, &place)), rewind(file);
    NUMBER(fsetpos(file, &place)), NUMBER(ftello(file)), (clearerr)(file), NUMBER(fclose(file));
    NUMBER(fflush(stdout)), NUMBER((fileno)(stdout));
    free(w), free(cut), free(b);
}
