/* Text to floating point, correctly rounded. newlib's allocates, and aborts if the heap is full. */
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "kernel/libc/decimal.h"
#include "kernel/libc/scan_input.h"

enum {
    HUGE_EXPONENT = 1 << 24,
    EXACT_POWERS = 22, /* a double holds 10^22 exactly */
};

/* significand * 2^exponent, and a little more if it is inexact. */
struct binary {
    uint64_t significand;
    int exponent;
    bool is_inexact;
};

static double round_to_real(struct binary number, bool is_float)
{
    if (!number.significand)
        return 0;
    int precision = is_float ? FLT_MANT_DIG : DBL_MANT_DIG;
    int lowest = (is_float ? FLT_MIN_EXP : DBL_MIN_EXP) - precision;
    int excess = 64 - __builtin_clzll(number.significand) - precision;
    int dropped = MIN(MAX(MAX(excess, lowest - number.exponent), 0), 63);
    uint64_t unit = 1ULL << dropped, rest = number.significand % unit;
    uint64_t kept = number.significand >> dropped;
    kept += 2 * rest + (number.is_inexact || kept % 2) > unit;

    int before = errno;
    double value = scalbn((double)kept, number.exponent + dropped);
    value = is_float ? (float)value : value;
    bool underflows = value < (is_float ? FLT_MIN : DBL_MIN) && (rest || number.is_inexact);
    errno = isinf(value) || underflows ? ERANGE : before;
    return value;
}

static int scan_exponent(struct scan *scan, int letter)
{
    if (!accept(scan, letter))
        return 0;
    bool negative = accept_minus(scan);
    int exponent = 0;
    for (; digit_value(peek(scan)) < 10; scan->number_end = scan->count) {
        exponent = exponent * 10 + take(scan) - '0';
        exponent = MIN(exponent, HUGE_EXPONENT);
    }
    return negative ? -exponent : exponent;
}

/* The next digit of a numeral, or -1. Steps over its one point. */
static int next_digit(struct scan *scan, unsigned base, bool *after_point, bool has_digit)
{
    if (!*after_point && accept(scan, '.')) {
        *after_point = true;
        scan->number_end = has_digit ? scan->count : scan->number_end;
    }
    if (digit_value(peek(scan)) >= base)
        return -1;
    scan->number_end = scan->count + 1;
    return (int)digit_value(take(scan));
}

static bool scan_hexadecimal(struct scan *scan, bool is_float, double *value)
{
    struct binary number = {0};
    bool after_point = false, has_digit = false;
    for (int digit; (digit = next_digit(scan, 16, &after_point, has_digit)) >= 0;
         has_digit = true) {
        bool fits = number.significand < 1ULL << 58;
        number.significand = fits ? number.significand * 16 + (unsigned)digit : number.significand;
        number.is_inexact |= !fits && digit;
        number.exponent += 4 * (!fits - after_point);
    }
    number.exponent += has_digit ? scan_exponent(scan, 'p') : 0;
    *value = round_to_real(number, is_float);
    return has_digit;
}

/* Scales the number until its whole part has 58 to 62 bits. 3402 / 1024 is log2(10). */
static struct binary to_binary(struct decimal *number)
{
    int top = decimal_highest_place(number);
    if (top > DBL_MAX_10_EXP || top < DBL_MIN_10_EXP - DBL_DIG - 4)
        return (struct binary){1, top > 0 ? HUGE_EXPONENT : -HUGE_EXPONENT, true};
    struct binary result = {.exponent = (top * 3402 >> 10) - 57};
    decimal_scale(number, -result.exponent);
    for (int place = decimal_highest_place(number); place >= 0; place--)
        result.significand = result.significand * 10 + decimal_digit(number, place);
    result.is_inexact = number->is_inexact || decimal_lowest_place(number, -number->point, 0) < 0;
    return result;
}

/* Nine digits and a small power of ten are exact, so one division rounds them correctly. */
static double decimal_to_real(struct decimal *number, bool is_float)
{
    if (number->count > 1 || is_float || number->point < 0 || number->point > EXACT_POWERS)
        return round_to_real(to_binary(number), is_float);
    double divisor = 1;
    for (int i = 0; i < number->point; i++)
        divisor *= 10;
    return number->count ? number->limbs[0] / divisor : 0;
}

static bool scan_decimal(struct scan *scan, bool has_digit, bool is_float, double *value)
{
    struct decimal number;
    number.count = number.point = number.is_inexact = 0;
    unsigned group = 0, factor = 1; /* digits are added up to nine at a time */
    bool after_point = false;
    for (int digit; (digit = next_digit(scan, 10, &after_point, has_digit)) >= 0;
         has_digit = true) {
        bool fits = number.count < MOST_LIMBS - 1;
        number.is_inexact |= !fits && digit;
        number.point += after_point - !fits;
        if (!fits)
            continue;
        group = group * 10 + (unsigned)digit;
        if ((factor *= 10) == LIMB) {
            decimal_multiply_add(&number, 0, factor, group);
            group = 0;
            factor = 1;
        }
    }
    decimal_multiply_add(&number, 0, factor, group);
    number.point -= has_digit ? scan_exponent(scan, 'e') : 0;
    *value = decimal_to_real(&number, is_float);
    return has_digit;
}

static bool accept_word(struct scan *scan, const char *word)
{
    while (*word && accept(scan, *word))
        word++;
    scan->number_end = *word ? scan->number_end : scan->count;
    return !*word;
}

bool scan_real(struct scan *scan, bool is_float, double *value)
{
    bool negative = accept_minus(scan), found;
    if (accept(scan, 'i')) {
        found = accept_word(scan, "nf") && (!accept(scan, 'i') || accept_word(scan, "nity"));
        *value = INFINITY;
    } else if (accept(scan, 'n')) {
        found = accept_word(scan, "an");
        *value = NAN;
    } else {
        bool has_zero = accept_word(scan, "0");
        found = has_zero && accept(scan, 'x')
                    ? scan_hexadecimal(scan, is_float, value) || !scan->width
                    : scan_decimal(scan, has_zero, is_float, value);
    }
    *value = negative ? -*value : *value;
    return found;
}

struct text_scanner {
    struct scanner scanner;
    const char *next;
};

static int get_letter(struct scanner *self)
{
    const char **next = &((struct text_scanner *)self)->next;
    return **next ? (uint8_t) * (*next)++ : END;
}

double scan_real_text(const char *text, char **end, bool is_float)
{
    const char *first = text;
    while (isspace((uint8_t)*first))
        first++;
    struct text_scanner from = {{get_letter}, first};
    struct scan scan = {&from.scanner, UNREAD, .width = INT_MAX};
    double value;
    (void)scan_real(&scan, is_float, &value);
    const char *stop = first + scan.number_end, *close = stop + 1;
    if (scan.number_end && isnan(value) && *stop == '(') {
        while (isalnum((uint8_t)*close) || *close == '_')
            close++;
        stop = *close == ')' ? close + 1 : stop;
    }
    *end = (char *)(scan.number_end ? stop : text);
    return scan.number_end ? value : 0;
}
