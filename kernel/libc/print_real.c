/* Prints a double exactly. It is an integer times a power of two, and 2^-n is 5^n / 10^n; so one
 * long integer and the place of the decimal point hold all its digits. Nothing is allocated. */
#include <limits.h>
#include <string.h>

#include "kernel/libc/print.h"

enum {
    LIMB_DIGITS = 9,
    LIMB = 1000000000,
    MOST_LIMBS = 87, /* the smallest doubles have 767 digits */
    FRACTION_BITS = 52,
    BIAS = 1023,
    NOT_FINITE = 0x7FF,
};

struct decimal {
    unsigned limbs[MOST_LIMBS]; /* least significant first */
    int count;
    int point; /* how many of the digits follow the decimal point */
};

static const unsigned powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};

/* `number = number * factor + (carry << limb)` */
static void multiply_add(struct decimal *number, int limb, unsigned factor, uint64_t carry)
{
    for (; limb < number->count || carry; limb++) {
        carry += limb < number->count ? (uint64_t)number->limbs[limb] * factor : 0;
        number->limbs[limb] = (unsigned)(carry % LIMB);
        carry /= LIMB;
    }
    number->count = limb;
}

static void set_decimal(struct decimal *number, uint64_t significand, int exponent)
{
    for (; exponent < 0 && significand % 2 == 0; exponent = significand ? exponent + 1 : 0)
        significand /= 2;
    number->count = 0;
    number->point = MAX(-exponent, 0);
    multiply_add(number, 0, 0, significand);
    for (int left = exponent < 0 ? -exponent : exponent; left;) {
        unsigned factor = 1;
        for (; left && factor < LIMB / 5; left--)
            factor *= exponent < 0 ? 5 : 2;
        multiply_add(number, 0, factor, 0);
    }
}

/* The digit that is worth 10^place. */
static unsigned digit_at(const struct decimal *number, int place)
{
    place += number->point;
    if (place < 0 || place / LIMB_DIGITS >= number->count)
        return 0;
    return number->limbs[place / LIMB_DIGITS] / powers[place % LIMB_DIGITS] % 10;
}

static int highest_place(const struct decimal *number)
{
    if (!number->count)
        return 0;
    int place = number->count * LIMB_DIGITS - 1 - number->point;
    while (!digit_at(number, place))
        place--;
    return place;
}

/* The lowest digit from `place` up to `most` that is not zero, or `most`. */
static int lowest_place(const struct decimal *number, int place, int most)
{
    for (place = MAX(place, -number->point); place < most && !digit_at(number, place);)
        place++;
    return MIN(place, most);
}

/* The digits below `place` stay, and are not to be printed. */
static void round_at(struct decimal *number, int place)
{
    unsigned next = digit_at(number, place - 1);
    bool is_tie = next == 5 && lowest_place(number, -number->point, place - 1) == place - 1;
    if (next < 5 || (is_tie && digit_at(number, place) % 2 == 0))
        return;
    place += number->point;
    multiply_add(number, place / LIMB_DIGITS, 1, powers[place % LIMB_DIGITS]);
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
    round_at(number, (style == 'f' ? 0 : highest_place(number)) - precision);

    int top = highest_place(number), bottom = (style == 'f' ? 0 : top) - precision;
    bool scientific = style == 'e' || (style == 'g' && (top < -4 || top > precision));
    int unit = scientific ? top : 0; /* the place just before the point */
    if (style == 'g' && !alternate)
        bottom = lowest_place(number, bottom, unit);
    top = MAX(top, unit);
    bool has_point = bottom < unit || alternate;

    int length = top - bottom + 1 + has_point + (scientific ? exponent_length(unit, 2) : 0);
    int after = format_open_field(printer, conversion, sign, length);
    for (int place = top; place >= bottom; place--) {
        format_repeat(printer, (char)('0' + digit_at(number, place)), 1);
        format_repeat(printer, '.', has_point && place == unit);
    }
    if (scientific)
        format(printer, "%c%+03d", conversion->letter == style ? 'e' : 'E', unit);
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
    format(printer, upper ? "%X%s%.*llX" : "%x%s%.*llx", (unsigned)(significand >> 4 * digits),
           has_point ? "." : "", digits, significand & ((1ULL << 4 * digits) - 1));
    format_repeat(printer, '0', precision - digits);
    format(printer, "%c%+d", upper ? 'P' : 'p', exponent);
    format_repeat(printer, ' ', after);
}

void print_real(struct printer *printer, struct conversion *conversion, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const char *sign = format_sign(conversion, bits >> 63);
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
