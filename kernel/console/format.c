#include "kernel/console/format.h"

#include <limits.h>
#include <string.h>

int format_parse_number(const char **text)
{
    unsigned value = 0;
    for (; **text >= '0' && **text <= '9'; ++*text)
        value = value > INT_MAX / 10 ? INT_MAX : value * 10 + (unsigned)(**text - '0');
    return (int)MIN(value, INT_MAX);
}

int format_parse_amount(const char **text)
{
    if (**text != '*')
        return format_parse_number(text);
    ++*text;
    return FROM_ARGUMENT;
}

void format_parse_field(const char **text, struct conversion *conversion,
                        int (*amount)(const char **text))
{
    static const char flags[] = "-0+ #'";
    conversion->flags = 0;
    for (const char *flag; **text && **text <= '0' && (flag = strchr(flags, **text)); ++*text)
        conversion->flags |= 1U << (flag - flags);
    conversion->width = amount(text);
    conversion->precision = NOT_GIVEN;
    if (**text == '.') {
        ++*text;
        conversion->precision = amount(text);
    }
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

char *format_digits(char *end, unsigned value, unsigned base)
{
    for (; value; value /= base)
        *--end = "0123456789abcdef"[value % base];
    return end;
}

void format_number(struct printer *printer, const struct conversion *conversion, const char *prefix,
                   const char *digits, int length, int least)
{
    int after = format_open_field(printer, conversion, prefix, MAX(least, length));
    format_repeat(printer, '0', least - length);
    format_write(printer, digits, (size_t)length);
    format_repeat(printer, ' ', after);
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
    while (format_plain_text(printer, &text)) {
        struct conversion conversion;
        format_parse_field(&text, &conversion, format_parse_amount);
        if (conversion.width == FROM_ARGUMENT)
            conversion.width = va_arg(arguments, int);
        if (conversion.precision == FROM_ARGUMENT)
            conversion.precision = va_arg(arguments, int);

        char letter = *text++, buffer[10], *end = buffer + sizeof buffer;
        const char *prefix = "", *body = end - 1;
        if (letter == 's') {
            body = va_arg(arguments, const char *);
            end = (char *)body + strnlen(body, (size_t)conversion.precision);
        } else if (letter == 'c') {
            end[-1] = (char)va_arg(arguments, int);
        } else {
            unsigned value = va_arg(arguments, unsigned);
            prefix = letter == 'd' && (int)value < 0 ? "-" : "";
            body = format_digits(end, *prefix ? -value : value, letter == 'x' ? 16 : 10);
        }
        format_number(printer, &conversion, prefix, body, (int)(end - body), letter != 's');
    }
}
