#include "kernel/libc/conversion.h"

#include <string.h>

/* N of `N$`, or 0 with nothing read. */
static int parse_position(const char **text)
{
    const char *after = *text;
    int position = format_parse_number(&after);
    if (*after != '$' || position == 0 || position > UINT8_MAX)
        return 0;
    *text = after + 1;
    return position;
}

static int parse_amount(const char **text)
{
    int amount = format_parse_amount(text);
    return amount == FROM_ARGUMENT ? amount - parse_position(text) : amount;
}

void conversion_parse_length(const char **text, struct conversion *conversion)
{
    conversion->size = sizeof(int);
    conversion->is_long = false;
    for (;; ++*text) {
        if (**text == 'h') {
            conversion->size = conversion->size > 2 ? 2 : 1;
        } else if (**text == 'l') {
            conversion->size = conversion->is_long ? sizeof(long long) : sizeof(long);
            conversion->is_long = true;
        } else if (**text == 'j' || **text == 'q' || **text == 'L') {
            conversion->size = sizeof(long long);
            conversion->is_long = true;
        } else if (**text == 'z' || **text == 't') {
            conversion->size = sizeof(size_t);
        } else {
            break;
        }
    }
    if ((conversion->letter = **text))
        ++*text;
}

void conversion_parse(const char **text, struct conversion *conversion)
{
    *conversion = (struct conversion){.precision = NOT_GIVEN};
    if (**text <= '9') {
        conversion->position = (unsigned)parse_position(text);
        format_parse_field(text, conversion, parse_amount);
    }
    conversion_parse_length(text, conversion);
}

const char *conversion_sign(const struct conversion *conversion, bool negative)
{
    if (negative)
        return "-";
    if (conversion->flags & FLAG_PLUS)
        return "+";
    return conversion->flags & FLAG_SPACE ? " " : "";
}

void print_integer(struct printer *printer, struct conversion *conversion, uint64_t value,
                   const char *prefix)
{
    char digits[23], *end = digits + sizeof digits - 1, *first = end, letter = conversion->letter;
    unsigned base = letter == 'x' || letter == 'X' ? 16 : letter == 'o' ? 8 : 10;
    if (base == 16 && conversion->flags & FLAG_ALTERNATE && value)
        prefix = letter == 'x' ? "0x" : "0X";
    for (*end = 0; value > UINT32_MAX; value /= base, first--) {
        first[-1] = '0';
        (void)format_digits(first, (unsigned)(value % base), base);
    }
    first = format_digits(first, (unsigned)value, base);
    for (char *digit = first; letter == 'X' && *digit; digit++)
        *digit = *digit < 'a' ? *digit : (char)(*digit - 'a' + 'A');

    int length = (int)(end - first), least = conversion->precision < 0 ? 1 : conversion->precision;
    if (conversion->precision >= 0)
        conversion->flags &= ~(unsigned)FLAG_ZEROS;
    if (base == 8 && conversion->flags & FLAG_ALTERNATE)
        least = MAX(least, length + 1);
    format_number(printer, conversion, prefix, first, length, least);
}

static uint64_t take_integer(const struct conversion *conversion, va_list *arguments,
                             bool is_signed)
{
    if (conversion->size == sizeof(uint64_t))
        return va_arg(*arguments, uint64_t);
    unsigned unused_bits = 32 - 8U * conversion->size;
    unsigned value = va_arg(*arguments, unsigned) << unused_bits;
    return is_signed ? (uint64_t)((int)value >> unused_bits) : value >> unused_bits;
}

void print_integer_argument(struct printer *printer, struct conversion *conversion,
                            va_list *arguments)
{
    bool is_signed = conversion->letter == 'd' || conversion->letter == 'i';
    uint64_t value = take_integer(conversion, arguments, is_signed);
    bool negative = is_signed && (int64_t)value < 0;
    print_integer(printer, conversion, negative ? -value : value,
                  is_signed ? conversion_sign(conversion, negative) : "");
}
