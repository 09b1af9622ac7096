/* Prints a double exactly. */
#include <limits.h>
#include <string.h>

#include "kernel/libc/decimal.h"
#include "kernel/libc/print.h"

enum {
    FRACTION_BITS = 52,
    BIAS = 1023,
    NOT_FINITE = 0x7FF,
};

static void set_decimal(struct decimal *number, uint64_t significand, int exponent)
{
    for (; exponent < 0 && significand % 2 == 0; exponent = significand ? exponent + 1 : 0)
        significand /= 2;
    number->count = number->point = number->is_inexact = 0;
    decimal_multiply_add(number, 0, 0, significand);
    decimal_scale(number, exponent);
}

static int exponent_length(int exponent, int least_digits)
{
    int digits = 1;
    for (int rest = exponent / 10; rest; rest /= 10)
        digits++;
    return 2 + MAX(digits, least_digits);
}

static void print_decimal(struct printer *printer, struct conversion *conversion, const char *sign,
                          struct decimal *number)
{
    char style = conversion->letter | ('a' - 'A');
    bool alternate = conversion->flags & FLAG_ALTERNATE;
    int precision = conversion->precision < 0 ? 6 : MIN(conversion->precision, INT_MAX / 2);
    if (style == 'g')
        precision = MAX(precision - 1, 0);
    decimal_round(number, (style == 'f' ? 0 : decimal_highest_place(number)) - precision);

    int top = decimal_highest_place(number), bottom = (style == 'f' ? 0 : top) - precision;
    bool scientific = style == 'e' || (style == 'g' && (top < -4 || top > precision));
    int unit = scientific ? top : 0; /* the place just before the point */
    if (style == 'g' && !alternate)
        bottom = decimal_lowest_place(number, bottom, unit);
    top = MAX(top, unit);
    bool has_point = bottom < unit || alternate;

    int length = top - bottom + 1 + has_point + (scientific ? exponent_length(unit, 2) : 0);
    int after = format_open_field(printer, conversion, sign, length);
    for (int place = top; place >= bottom; place--) {
        format_repeat(printer, (char)('0' + decimal_digit(number, place)), 1);
        format_repeat(printer, '.', has_point && place == unit);
    }
    if (scientific)
        print(printer, "%c%+03d", conversion->letter == style ? 'e' : 'E', unit);
    format_repeat(printer, ' ', after);
}

static void print_hexadecimal(struct printer *printer, struct conversion *conversion,
                              const char *sign, uint64_t significand, int exponent)
{
    bool upper = conversion->letter == 'A';
    int digits = FRACTION_BITS / 4, precision = conversion->precision;
    if (precision < 0) {
        for (; digits && significand % 16 == 0; digits--)
            significand /= 16;
        precision = digits;
    } else if (precision < digits) {
        int dropped = 4 * (digits - precision);
        significand += (1ULL << (dropped - 1)) - 1 + (significand >> dropped & 1);
        significand >>= dropped;
        digits = precision;
    }
    precision = MIN(precision, INT_MAX / 2);
    char prefix[4] = {*sign};
    memcpy(prefix + strlen(sign), upper ? "0X" : "0x", sizeof "0x");
    bool has_point = precision || conversion->flags & FLAG_ALTERNATE;
    int after = format_open_field(printer, conversion, prefix,
                                  1 + has_point + precision + exponent_length(exponent, 1));
    print(printer, upper ? "%X%s%.*llX" : "%x%s%.*llx", (unsigned)(significand >> 4 * digits),
          has_point ? "." : "", digits, significand & ((1ULL << 4 * digits) - 1));
    format_repeat(printer, '0', precision - digits);
    print(printer, "%c%+d", upper ? 'P' : 'p', exponent);
    format_repeat(printer, ' ', after);
}

void print_real(struct printer *printer, struct conversion *conversion, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const char *sign = conversion_sign(conversion, bits >> 63);
    uint64_t significand = bits & ((1ULL << FRACTION_BITS) - 1);
    int exponent = (int)(bits >> FRACTION_BITS & NOT_FINITE);
    if (exponent == NOT_FINITE) {
        const char *name =
            &"infnanINFNAN"[(conversion->letter < 'a' ? 6 : 0) + (significand ? 3 : 0)];
        conversion->flags &= ~(unsigned)FLAG_ZEROS;
        int after = format_open_field(printer, conversion, sign, 3);
        format_write(printer, name, 3);
        format_repeat(printer, ' ', after);
        return;
    }
    significand |= (uint64_t)(exponent != 0) << FRACTION_BITS;
    exponent = significand ? MAX(exponent, 1) - BIAS : 0;
    if (conversion->letter == 'a' || conversion->letter == 'A') {
        print_hexadecimal(printer, conversion, sign, significand, exponent);
    } else {
        struct decimal number;
        set_decimal(&number, significand, exponent - FRACTION_BITS);
        print_decimal(printer, conversion, sign, &number);
    }
}
