#include "show.h"

#include <wchar.h>

static const char *const texts[] = {
    "", "a", "A", ",", "a,b,", ",,a", "abcabd", "\xff\x80z", "abcdefghijklm"};
static const size_t bounds[] = {0, 1, 3, 20};
static char to[40];

static char *fresh(const char *text)
{
    memset(to, '#', sizeof to);
    return strcpy(to, text);
}

static void with_a_bound(const char *a, const char *b, size_t most)
{
    SIGN(strncmp(a, b, most)), SIGN(strncasecmp(a, b, most));
    AT(strncpy(fresh(a), b, most), to), BYTES(to);
    AT(stpncpy(fresh(a), b, most), to), AT(strncat(fresh(a), b, most), to), BYTES(to);
}

static void with_two(const char *a, const char *b)
{
    SIGN(strcmp(a, b)), SIGN(strcasecmp(a, b)), SIGN(strcoll(a, b));
    AT(strstr(a, b), a), AT(strcasestr(a, b), a), AT(strpbrk(a, b), a);
    NUMBER(strspn(a, b)), NUMBER(strcspn(a, b));
    AT(memmem(a, strlen(a), b, strlen(b)), a);
    AT(strchr(a, *b), a), AT(strrchr(a, *b), a), AT(strchrnul(a, *b), a);
    AT(memchr(a, *b, strlen(a)), a), AT(memrchr(a, *b, strlen(a)), a);
    AT(memccpy(fresh(""), a, *b, strlen(a)), to), BYTES(to);
    TEXT(strcat(fresh(a), b)), AT(stpcpy(fresh(a), b), to);
    for (char *rest = fresh(a), *field = to; field;)
        TEXT(field = strsep(&rest, b));
    for (char *rest, *token = strtok_r(fresh(a), b, &rest); token; token = strtok_r(NULL, b, &rest))
        TEXT(token);
    for (char *token = strtok(fresh(a), b); token; token = strtok(NULL, b))
        TEXT(token);
}

static void with_one(const char *text, size_t most)
{
    size_t length = strnlen(text, most);
    char *copy = strndup(text, most), *whole = strdup(text);
    NUMBER(length), TEXT(copy), TEXT(whole), NUMBER(strxfrm(to, text, most));
    SIGN(memcmp(text, "abcabe\xff-------", length));
    AT(mempcpy(fresh(""), text, length), to), AT(memcpy(to + 20, text, length), to), BYTES(to);
    memmove(fresh(text) + 2, to, most), BYTES(to);
    memmove(to, fresh(text) + 1, most), BYTES(to);
    free(copy), free(whole);
}

/* glibc has none of these four, so the host prints what their manuals promise. */
static void beyond_glibc(void)
{
#ifdef __NEWLIB__
    printf("%zu ", strlcpy(to, "abcdef", 4));
    printf("%zu ", strlcat(to, "xyz", 6));
    printf("%s ", strupr(to));
    puts(strlwr(to));
#else
    puts("6 6 ABCXY abcxy");
#endif
}

static int by_first_letter(const void *a, const void *b)
{
    return *(const char *)a - *(const char *)b;
}

int main(void)
{
    EACH (i, texts) {
        EACH (n, bounds)
            with_one(texts[i], bounds[n]);
        EACH (k, texts) {
            with_two(texts[i], texts[k]);
            with_a_bound(texts[i], texts[k], bounds[(i + k) % COUNT(bounds)]);
        }
    }
    wchar_t wide[8], *copy = wcsdup(L"wide");
    wmemset(wide, L'x', COUNT(wide)), wcscpy(wide, copy), NUMBER(wcslen(wide)), BYTES(wide);
    free(copy);

    char ties[40][3];
    srand(7);
    EACH (i, ties)
        snprintf(ties[i], sizeof *ties, "%c%c", 'a' + rand() % 4, (int)('0' + i));
    qsort(ties, COUNT(ties), sizeof *ties, by_first_letter), BYTES(ties);
    beyond_glibc();
}
