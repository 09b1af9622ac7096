/* printf and scanf, against the host's own. */
#include <errno.h>
#include <float.h>
#include <math.h>

#include "harness.h"
#include "kernel/libc/print.h"
#include "kernel/libc/scan.h"

static char printed[4096];

static void write_out(struct printer *self, const char *text, size_t length)
{
    memcpy(printed + self->count, text, length);
}

static void prints_alike(const char *text, ...)
{
    char wanted[sizeof printed];
    va_list list;
    va_start(list, text);
    struct printer printer = {write_out, 0};
    print_checked(&printer, text, list, HERE);
    printed[printer.count] = 0;
    vsnprintf(wanted, sizeof wanted, text, list);
    va_end(list);
    if (strcmp(printed, wanted) != 0)
        fprintf(stderr, "%s gives [%s], not [%s]\n", text, printed, wanted);
    EXPECT(strcmp(printed, wanted) == 0);
}

static const char *any_conversion(const char *length, const char *letters)
{
    static char text[32];
    char *at = stpcpy(text, "%");
    for (const char *flag = "-+ #0"; *flag; flag++)
        if (below(4) == 0)
            *at++ = *flag;
    at += below(2) ? sprintf(at, "%u", 1 + below(30)) : 0;
    at += below(2) ? sprintf(at, ".%u", below(below(10) ? 20 : 400)) : 0;
    sprintf(at, "%s%c|", length, letters[below(strlen(letters))]);
    return text;
}

static uint64_t any_bits(void)
{
    return ((uint64_t)below(~0U) << 32 | below(~0U)) >> below(64);
}

static double any_double(void)
{
    static const double edges[] = {0,    0.5,  1.5,    2.5,     0.125,    9.995,
                                   1e-5, 1e22, 5e-324, 1.7e308, INFINITY, NAN};
    uint64_t bits = (uint64_t)below(~0U) << 32 | below(~0U);
    double value;
    memcpy(&value, &bits, sizeof value);
    if (below(2))
        value = below(4) ? (double)any_bits() / (1U << below(20)) : edges[below(COUNT(edges))];
    return below(2) ? value : -value;
}

TEST(printf_agrees_with_the_host)
{
    static const char *const narrow[] = {"", "h", "hh"}, *const wide[] = {"ll", "j", "z", "t", "l"};
    for (int round = 0; round < 30000; round++) {
        prints_alike(any_conversion(narrow[below(3)], "diuoxX"), (int)any_bits());
        prints_alike(any_conversion(wide[below(5)], "diuoxX"), below(2) ? any_bits() : -any_bits());
        prints_alike(any_conversion("", "feEgGaAF"), any_double());
    }
    prints_alike("%5s|%-5s|%.2s|%c|%3c|%%|%*d|%-*d|%.*f|%ls", "ab", "cd", "efg", 'h', 'i', -4, 1, 3,
                 2, -1, 0.5, L"wide");
    prints_alike("%3$s %1$lld %2$*4$.1f %1$lld", 1LL << 40, 2.25, "third", 7);
}

static const char *input;

static int get_byte(struct scanner *self)
{
    (void)self;
    return *input ? (uint8_t)*input++ : -1;
}

static void unget_byte(struct scanner *self, int byte)
{
    (void)self, (void)byte;
    input--;
}

static int scan(const char *text, ...)
{
    va_list list;
    va_start(list, text);
    int count = scan_checked(&(struct scanner){get_byte, unget_byte}, text, list, HERE);
    va_end(list);
    return count;
}

static void scans_alike(const char *given, const char *text)
{
    _Alignas(8) char ours[3][512] = {0}, theirs[3][512] = {0};
    input = given;
    bool same = scan(text, ours[0], ours[1], ours[2]) ==
                sscanf(given, text, theirs[0], theirs[1], theirs[2]);
    if (!same || memcmp(ours, theirs, sizeof ours) != 0)
        fprintf(stderr, "%s differs on [%s]\n", text, given);
    EXPECT(same && memcmp(ours, theirs, sizeof ours) == 0);
}

static void parses_alike(const char *text)
{
    char *our_end, *their_end;
    errno = 0;
    double ours = scan_real_text(text, &our_end, false);
    int our_error = errno;
    errno = 0;
    double theirs = strtod(text, &their_end);
    bool same = ours == theirs && our_end == their_end &&
                (our_error == errno || fabs(ours) == DBL_MIN) &&
                scan_real_text(text, &our_end, true) == strtof(text, NULL);
    if (!same)
        fprintf(stderr, "%s gives %a, not %a\n", text, ours, theirs);
    EXPECT(same);
}

/* A long double holds the point halfway between two doubles, which is where rounding can fail. */
TEST(strtod_agrees_with_the_host)
{
    for (int round = 0; round < 4000; round++) {
        char text[1200];
        double value = any_double();
        if (!isfinite(value))
            continue;
        long double halfway = ((long double)value + nextafter(value, 0)) / 2;
        if (below(4) == 0)
            halfway = ((double)(float)value + nextafterf((float)value, 0)) / 2;
        snprintf(text, sizeof text, "%.*Le", below(2) ? 900 : (int)below(25), halfway);
        parses_alike(text);
        char *exponent = strchr(text, 'e');
        if (exponent) {
            exponent[-1] = '1';
            parses_alike(text);
        }
        snprintf(text, sizeof text, "%La", halfway);
        parses_alike(text);
    }
}

TEST(scanf_agrees_with_the_host)
{
    static const char *const inputs[] = {"",
                                         "  ",
                                         "12 34",
                                         "-7x",
                                         "+0x1F 017",
                                         "abc def",
                                         "300,70000",
                                         "a]b-c",
                                         "1.5e3",
                                         ".5 -inf",
                                         "0x1.8p1 1e-2",
                                         "INFINITY",
                                         "x=5%",
                                         "-",
                                         "99999999999999999999"};
    static const char *const texts[] = {"%d %d",    "%i%i",       "%hhu,%hu", "%lld%n", "%zu %jx",
                                        "%2d%2d",   "%*d %d",     "%s %3s",   "%c%c",   " %c",
                                        "%[a-c]%n", "%[^ ]%*c%s", "%[]a]",    "%lf %f", "x=%d%%",
                                        "%o",       "%llu",       "%g%lg",    "%*s%n",  "%3lf"};
    for (size_t i = 0; i < COUNT(inputs); i++)
        for (size_t k = 0; k < COUNT(texts); k++)
            scans_alike(inputs[i], texts[k]);
    for (int round = 0; round < 5000; round++) {
        char text[1024];
        double value = any_double();
        snprintf(text, sizeof text, below(2) ? "%.17g" : below(2) ? "%.330f" : "%a", value);
        if (!isnan(value))
            scans_alike(text, "%lf%n");
    }
}
