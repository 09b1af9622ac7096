#include "show.h"

#include <locale.h>
#include <stdarg.h>
#include <unistd.h>
#include <wchar.h>

#ifndef __NEWLIB__ /* newlib's names for formats without floating point */
#define iprintf    printf
#define fiprintf   fprintf
#define siprintf   sprintf
#define sniprintf  snprintf
#define viprintf   vprintf
#define vfiprintf  vfprintf
#define vsiprintf  vsprintf
#define vsniprintf vsnprintf
#endif

#define WITH_LIST(call) (va_start(list, text), NUMBER(call), va_end(list))

static char to[64];
static wchar_t wide[8];

static void print_every_way(const char *text, ...)
{
    va_list list;
    char *made;
    WITH_LIST(vprintf(text, list)), WITH_LIST(vfprintf(stderr, text, list));
    WITH_LIST(viprintf(text, list)), WITH_LIST(vfiprintf(stdout, text, list));
    WITH_LIST(vsprintf(to, text, list)), TEXT(to), WITH_LIST(vsiprintf(to, text, list));
    WITH_LIST(vsnprintf(to, 3, text, list)), TEXT(to), WITH_LIST(vsniprintf(NULL, 0, text, list));
    WITH_LIST(vasprintf(&made, text, list)), TEXT(made), free(made);
    fflush(stdout), WITH_LIST(vdprintf(STDOUT_FILENO, text, list));
}

static void scan_every_way(const char *text, ...)
{
    va_list list;
    WITH_LIST(vsscanf("1", text, list)), WITH_LIST(vscanf(text, list));
    WITH_LIST(vfscanf(stdin, text, list));
}

static void print_wide(const wchar_t *text, ...)
{
    va_list list;
    WITH_LIST(vswprintf(wide, COUNT(wide), text, list)), BYTES(wide);
}

static void print(void)
{
    char *made;
    int count;
    print_every_way(""), print_every_way("%c%c|%-4s|%%", 0, 'a', "b");
    print_every_way("%p|%8p|%p", NULL, NULL, (void *)16),
        print_every_way("%#.0o %+.0d %#x", 0, 0, 0);
    print_every_way("%2$'*1$d", -9, 1234567), print_every_way("%.0f %#g %5.1e", 2.5, 1.0, -0.0);
    errno = ERANGE, printf("%m|%.3m|%n\n", &count), NUMBER(count);
    NUMBER(iprintf("%d", 1) + fiprintf(stdout, "%s", "")), NUMBER(siprintf(to, "%u", 77));
    NUMBER(sniprintf(to, 1, "abc")), NUMBER(snprintf(to, 0, "abc")), NUMBER(sprintf(to, "%5s", ""));
    NUMBER(asprintf(&made, "%s", "")), free(made), NUMBER(fprintf(stdin, "no"));
    fflush(stdout), NUMBER(dprintf(STDOUT_FILENO, "%d\n", 5));
    NUMBER(puts("")), NUMBER(puts("ab")), NUMBER(fputs("", stdout)), NUMBER(putchar(0x1FF));
    errno = ENOENT, perror("what"), errno = EDOM, perror(""), errno = 0, perror(NULL);

    setlocale(LC_CTYPE, "C.UTF-8");
    printf("%ls|%5ls|%.3ls|%lc\n", L"é€", L"é", L"é€", L'𝄞');
    print_wide(L"%d %ls", 5, L"é𝄞"), print_wide(L"€%3lc%s", L'é', "ab");
    NUMBER(swprintf(wide, 3, L"%.1f", 1.25) < 0), NUMBER(swprintf(wide, 4, L"%.1f", 1.25));
}

static void scan(void)
{
    static const char *const inputs[] = {"",   " ",     "x",   "12",  "-",  "0x",
                                         "1e", "1.5e+", "nan", "a b", "]-^"};
    static const char *const texts[] = {"%d%n",  "%i%n", "%x%n",    "%f%n",    "%2c%n",
                                        "%*s%n", " %%",  "%[]-]%n", "%[^b]%n", "x%d"};
    EACH (i, inputs)
        EACH (k, texts) {
            int stored[4] = {0}, count = -1;
            errno = 0, SIGN(sscanf(inputs[i], texts[k], stored, &count)), NUMBER(count + 1),
            BYTES(stored);
        }
    char *word = NULL, *set = NULL;
    NUMBER(sscanf("a-word-that-is-longer-than-thirty-two-letters ab1", "%ms %m[a-z]", &word, &set));
    TEXT(word), TEXT(set), free(word), free(set);
    int number;
    float real;
    scan_every_way("%d", &number), NUMBER(number);
    NUMBER(scanf("%f", &real)), BYTES(to), NUMBER(fscanf(stdin, " %c", to)), printf("%a\n", real);
    NUMBER(swscanf(L"42 x", L"%d %lc", &number, wide)), NUMBER(number + *wide);
}

char *gets(char *line);

int main(void)
{
    print(), scan();
    TEXT(gets(to)), TEXT(gets(to)), TEXT(gets(to));
}
