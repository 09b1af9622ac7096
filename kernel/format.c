#include "kernel/format.h"

#include <limits.h>
#include <string.h>

int format_parse_number(const char **text)
{
    unsigned value = 0;
    for (; **text >= '0' && **text <= '9'; ++*text)
        value = value > INT_MAX / 10 ? INT_MAX : value * 10 + (unsigned)(**text - '0');
    return (int)MIN(value, INT_MAX);
}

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
    if (**text != '*')
        return format_parse_number(text);
    ++*text;
    return FROM_ARGUMENT - parse_position(text);
}

void format_parse_length(const char **text, struct conversion *conversion)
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

void format_parse(const char **text, struct conversion *conversion)
{
    static const char flags[] = "-0+ #'";
    conversion->position = **text > '9' ? 0 : (unsigned)parse_position(text);
    conversion->flags = 0;
    for (unsigned i = 0; **text <= '0' && flags[i];) {
        if (**text == flags[i]) {
            conversion->flags |= 1U << i;
            ++*text;
            i = 0;
        } else {
            i++;
        }
    }
    conversion->width = parse_amount(text);
    conversion->precision = NOT_GIVEN;
    if (**text == '.') {
        ++*text;
        conversion->precision = parse_amount(text);
    }
    format_parse_length(text, conversion);
}

void format_set_width(struct conversion *conversion, int width)
{
    if (width < 0)
        conversion->flags |= FLAG_LEFT;
    conversion->width = width < 0 ? -MAX(width, -INT_MAX) : width;
}

void format_write(struct printer *printer, const char *text, size_t length)
{
    if (length)
        printer->write(printer, text, length);
    printer->count += length;
}

void format_repeat(struct printer *printer, char letter, int count)
{
    for (; count > 0; count--)
        format_write(printer, &letter, 1);
}

int format_open_field(struct printer *printer, const struct conversion *conversion,
                      const char *prefix, int length)
{
    size_t prefix_length = *prefix ? strlen(prefix) : 0;
    int padding = MAX(conversion->width - length, (int)prefix_length) - (int)prefix_length;
    unsigned placing = conversion->flags & (FLAG_LEFT | FLAG_ZEROS);
    if (!placing && padding)
        format_repeat(printer, ' ', padding);
    if (prefix_length)
        format_write(printer, prefix, prefix_length);
    if (placing == FLAG_ZEROS)
        format_repeat(printer, '0', padding);
    return placing & FLAG_LEFT ? padding : 0;
}

void format_text(struct printer *printer, struct conversion *conversion, const char *text,
                 size_t length)
{
    conversion->flags &= ~(unsigned)FLAG_ZEROS;
    int after = format_open_field(printer, conversion, "", (int)length);
    format_write(printer, text, length);
    format_repeat(printer, ' ', after);
}

const char *format_sign(const struct conversion *conversion, bool negative)
{
    if (negative)
        return "-";
    if (conversion->flags & FLAG_PLUS)
        return "+";
    return conversion->flags & FLAG_SPACE ? " " : "";
}

/* Long division, 16 bits at a time: libgcc's 64-bit division would cost a kilobyte. */
static unsigned divide(unsigned *high, unsigned *low, unsigned base)
{
    unsigned upper = *high % base << 16 | *low >> 16;
    unsigned lower = upper % base << 16 | (*low & 0xFFFF);
    *high /= base;
    *low = upper / base << 16 | lower / base;
    return lower % base;
}

static void format_integer(struct printer *printer, struct conversion *conversion, uint64_t value,
                           const char *prefix)
{
    char digits[22], *first = digits + sizeof digits, letter = conversion->letter;
    unsigned base = letter == 'o' ? 8 : 10;
    if (letter == 'x' || letter == 'X') {
        base = 16;
        if (conversion->flags & FLAG_ALTERNATE && value)
            prefix = letter == 'x' ? "0x" : "0X";
    }
    for (unsigned high = (unsigned)(value >> 32), low = (unsigned)value, digit; high | low;) {
        if (high) {
            digit = divide(&high, &low, base);
        } else {
            digit = low % base;
            low /= base;
        }
        *--first = (char)(digit < 10 ? '0' + digit : letter - 'x' + 'a' + digit - 10);
    }
    int length = (int)(digits + sizeof digits - first);
    int least = conversion->precision < 0 ? 1 : conversion->precision;
    if (conversion->precision >= 0)
        conversion->flags &= ~(unsigned)FLAG_ZEROS;
    if (base == 8 && conversion->flags & FLAG_ALTERNATE)
        least = MAX(least, length + 1);
    int after = format_open_field(printer, conversion, prefix, MAX(least, length));
    format_repeat(printer, '0', least - length);
    format_write(printer, first, (size_t)length);
    format_repeat(printer, ' ', after);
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

void format_argument(struct printer *printer, struct conversion *conversion, va_list *arguments)
{
    char letter = conversion->letter;
    if (letter == 'd' || letter == 'i') {
        uint64_t value = take_integer(conversion, arguments, true);
        bool negative = (int64_t)value < 0;
        format_integer(printer, conversion, negative ? -value : value,
                       format_sign(conversion, negative));
    } else if (letter == 'u' || letter == 'o' || letter == 'x' || letter == 'X') {
        format_integer(printer, conversion, take_integer(conversion, arguments, false), "");
    } else if (letter == 'p') {
        conversion->letter = 'x';
        format_integer(printer, conversion, (uintptr_t)va_arg(*arguments, void *), "0x");
    } else if (letter == 'c') {
        letter = (char)va_arg(*arguments, int);
        format_text(printer, conversion, &letter, 1);
    } else if (letter == 's') {
        const char *text = va_arg(*arguments, const char *);
        size_t length = 0;
        while (length != (size_t)conversion->precision && text[length])
            length++;
        format_text(printer, conversion, text, length);
    } else {
        format_write(printer, "%", 1);
        format_write(printer, &letter, letter && letter != '%');
    }
}

bool format_plain_text(struct printer *printer, const char **text)
{
    const char *end = *text;
    while (*end && *end != '%')
        end++;
    format_write(printer, *text, (size_t)(end - *text));
    *text = end + 1;
    return *end;
}

void format_list(struct printer *printer, const char *text, va_list arguments)
{
    va_list rest;
    va_copy(rest, arguments);
    while (format_plain_text(printer, &text)) {
        struct conversion conversion;
        format_parse(&text, &conversion);
        if (conversion.width == FROM_ARGUMENT)
            format_set_width(&conversion, va_arg(rest, int));
        if (conversion.precision == FROM_ARGUMENT)
            conversion.precision = va_arg(rest, int);
        format_argument(printer, &conversion, &rest);
    }
    va_end(rest);
}
