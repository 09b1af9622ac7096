/* What the compact library's reports need: %s, %u, %d and %x, with a width. It gives way to the
 * whole engine in format.c as soon as printf or the monitor links that. */
#include <string.h>

#include "kernel/format.h"

static const char *digits_of(unsigned value, char letter, char *end)
{
    bool negative = letter == 'd' && (int)value < 0;
    unsigned base = letter == 'x' ? 16 : 10;
    value = negative ? -value : value;
    *end = 0;
    do
        *--end = "0123456789abcdef"[value % base];
    while (value /= base);
    if (negative)
        *--end = '-';
    return end;
}

WEAK void format_list(struct printer *printer, const char *text, va_list arguments)
{
    for (char buffer[12]; *text; text++) {
        if (*text != '%') {
            printer->write(printer, text, 1);
            continue;
        }
        int width = 0;
        for (text++; *text <= '9'; text++)
            width = *text == '-' ? 0 : width * 10 + *text - '0';
        const char *field = *text == 's'
                                ? va_arg(arguments, const char *)
                                : digits_of(va_arg(arguments, unsigned), *text, buffer + 11);
        for (width -= (int)strlen(field); *text != 's' && width > 0; width--)
            printer->write(printer, "0", 1);
        printer->write(printer, field, strlen(field));
        while (width-- > 0)
            printer->write(printer, " ", 1);
    }
}
