#include "show.h"

#include <inttypes.h>
#include <malloc.h>
#include <math.h>
#include <setjmp.h>
#include <time.h>

static const char *const integers[] = {"",   " ",   "-",     "+7",  " \t-12x", "0",
                                       "0x", "0xg", "-0X1f", "089", "zz",      "2147483647"};
static const char *const long_integers[] = {"9223372036854775807", "9223372036854775808",
                                            "-9223372036854775809", "18446744073709551616", "-1"};
static const char *const reals[] = {"",
                                    ".",
                                    "-.5",
                                    "5.",
                                    "1e",
                                    "1e+",
                                    "1E-2x",
                                    "0x",
                                    "0x.8p1",
                                    "0x1p",
                                    "-0",
                                    "infin",
                                    "-INFINITY",
                                    "nan",
                                    "nan(1)x",
                                    "nan(",
                                    "1e400",
                                    "1e-400",
                                    "4.9e-324",
                                    "1.7976931348623158e308",
                                    "1e39",
                                    "1.00000005960464477539062501",
                                    "9007199254740993.0000000000000000000001",
                                    "000.00012345678901234567890"};

static void parse(void)
{
    static const int bases[] = {0, 2, 10, 16, 36};
    char *end;
    EACH (i, integers) {
        const char *text = integers[i];
        NUMBER(atoi(text)), NUMBER(atol(text)), NUMBER(atoll(text));
        EACH (k, bases)
            NUMBER(strtoll(text, &end, bases[k])), AT(end, text);
        NUMBER(strtol(text, &end, 0)), AT(end, text);
        NUMBER((unsigned)strtoul(text, &end, 0)), AT(end, text);
    }
    EACH (i, long_integers) {
        NUMBER(strtoll(long_integers[i], NULL, 10)), NUMBER(strtoull(long_integers[i], NULL, 10));
        NUMBER(strtoimax(long_integers[i], NULL, 0)), NUMBER(strtoumax(long_integers[i], NULL, 0));
    }
    EACH (i, reals) {
        double value = strtod(reals[i], &end);
        NUMBER(errno == ERANGE), AT(end, reals[i]);
        printf("%a %a %g %.3Lg\n", value, strtof(reals[i], NULL), atof(reals[i]),
               (long double)(double)strtold(reals[i], NULL));
        errno = 0;
    }
}

#define IN_PRECISION(real, suffix, x)                                                              \
    do {                                                                                           \
        real whole;                                                                                \
        int power, bits;                                                                           \
        double part = modf##suffix(x, &whole), fraction = frexp##suffix(x, &power);                \
        double rest = remquo##suffix(x, 2, &bits);                                                 \
        printf("%g %g %g %d %g %d\n", part, (double)whole, fraction, power, rest, bits % 8);       \
    } while (0)

static void split(volatile double x)
{
    IN_PRECISION(float, f, x);
    IN_PRECISION(double, , x);
    IN_PRECISION(long double, l, x);
}

static void dates(time_t time)
{
    struct tm parts;
    char text[80];
    TEXT(asctime(gmtime(&time))), TEXT(ctime(&time)), TEXT(ctime_r(&time, text));
    TEXT(asctime_r(gmtime_r(&time, &parts), text)), NUMBER(localtime(&time)->tm_yday);
    localtime_r(&time, &parts)->tm_mday += 400;
    NUMBER(mktime(&parts)), NUMBER(strftime(text, 4, "%Y", &parts));
    NUMBER(strftime(text, sizeof text, "%c|%F %T|%j %U %V %p %e%%", &parts)), TEXT(text);
}

static void allocate(void)
{
    void *blocks[] = {calloc(3, 5), memalign(64, 1),          aligned_alloc(32, 32),
                      valloc(0),    reallocarray(NULL, 2, 3), realloc(NULL, 1),
                      NULL};
    NUMBER(posix_memalign(&blocks[6], 3, 8) == EINVAL), NUMBER(posix_memalign(&blocks[6], 16, 8));
    NUMBER(((char *)blocks[0])[14]), NUMBER((uintptr_t)blocks[1] % 64 + (uintptr_t)blocks[2] % 32);
    NUMBER(malloc_usable_size(blocks[4]) >= 6), NUMBER(malloc_usable_size(NULL));
    EACH (i, blocks)
        free(blocks[i]);
}

static void farewell(int status, void *text)
{
    printf("%s %d\n", (char *)text, status);
}

static void tick(void)
{
    putchar('.');
}

int main(void)
{
    parse(), allocate();
    split(0), split(-2.75), split(11.5);
    dates(0), dates(951782400), dates(4102444799);

    unsigned seed = 1;
    NUMBER(rand()), srand(0), NUMBER(rand()), srand(4000000000), NUMBER(rand());
    srandom(5), NUMBER(random()), NUMBER(rand_r(&seed));
    TEXT(getenv("NO_SUCH_VARIABLE")), NUMBER(time(NULL) > 1700000000);
    static const int errors[] = {0,      EPERM,  ENOENT, EIO,     EBADF,    EAGAIN,
                                 ENOMEM, EACCES, EEXIST, ENOTDIR, EISDIR,   EINVAL,
                                 ENOSPC, ESPIPE, EDOM,   ERANGE,  ENOTEMPTY};
    EACH (i, errors)
        TEXT(strerror(errors[i]));

    static jmp_buf place;
    static sigjmp_buf other_place;
    if (!setjmp(place))
        longjmp(place, 0);
    if (!sigsetjmp(other_place, 1))
        siglongjmp(other_place, 2);

    on_exit(farewell, "bye");
    for (int i = 0; i < 40; i++)
        atexit(tick);
    exit(259);
}
