#include "kernel/libc/print.h"

#include <string.h>
#include <wchar.h>

#include "kernel/libc/checks.h"

static bool is_real(char letter)
{
    letter |= 'a' - 'A';
    return letter == 'a' || (letter >= 'e' && letter <= 'g');
}

void store_integer(void *pointer, size_t size, uint64_t value, site_t site)
{
    if (WRITES(pointer, size))
        memcpy(pointer, &value, size);
}

/* Arguments differ in size, so the one at `position` is stepped over as its conversion says. */
static void skip_argument(const char *text, unsigned position, va_list *arguments)
{
    struct conversion conversion = {0};
    while (conversion.position != position && (text = strchr(text, '%'))) {
        text++;
        format_parse(&text, &conversion);
    }
    if (text &&
        is_real(conversion.letter)) /* NOLINTNEXTLINE(bugprone-branch-clone): types differ */
        (void)va_arg(*arguments, double);
    else if (text && conversion.size == sizeof(uint64_t))
        (void)va_arg(*arguments, uint64_t);
    else
        (void)va_arg(*arguments, void *);
}

struct arguments {
    const char *text;
    va_list all, next;
};

/* Position 0 is simply the next one. */
static va_list *seek(struct arguments *arguments, unsigned position)
{
    if (position) {
        va_end(arguments->next);
        va_copy(arguments->next, arguments->all);
        for (unsigned i = 1; i < position; i++)
            skip_argument(arguments->text, i, &arguments->next);
    }
    return &arguments->next;
}

static int take_amount(struct arguments *arguments, int amount)
{
    return va_arg(*seek(arguments, (unsigned)(FROM_ARGUMENT - amount)), int);
}

/* The C locale has no letters beyond a byte. */
static void print_wide(struct printer *printer, struct conversion *conversion, const wchar_t *text,
                       site_t site)
{
    int length = 0;
    while (length != conversion->precision && READS(text + length, sizeof *text) && text[length])
        length++;
    conversion->flags &= ~(unsigned)FLAG_ZEROS;
    int after = format_open_field(printer, conversion, "", length);
    for (int i = 0; i < length; i++)
        format_repeat(printer, (unsigned)text[i] < 256 ? (char)text[i] : '?', 1);
    format_repeat(printer, ' ', after);
}

static void print_one(struct printer *printer, struct conversion *conversion, va_list *argument,
                      site_t site)
{
    if (conversion->letter == 's' && conversion->is_long) {
        print_wide(printer, conversion, va_arg(*argument, const wchar_t *), site);
    } else if (conversion->letter == 's') {
        const char *text = va_arg(*argument, const char *);
        int most = conversion->precision;
        format_text(printer, conversion, text,
                    most < 0 ? LENGTH(text) : LENGTH_UP_TO(text, (size_t)most));
    } else if (conversion->letter == 'n') {
        store_integer(va_arg(*argument, void *), conversion->size, printer->count, site);
    } else if (is_real(conversion->letter)) {
        print_real(printer, conversion, va_arg(*argument, double));
    } else {
        format_argument(printer, conversion, argument);
    }
}

void print_checked(struct printer *printer, const char *text, va_list list, site_t site)
{
    struct arguments arguments = {.text = text};
    va_copy(arguments.all, list);
    va_copy(arguments.next, list);
    (void)LENGTH(text);
    while (format_plain_text(printer, &text)) {
        struct conversion conversion;
        format_parse(&text, &conversion);
        if (conversion.width <= FROM_ARGUMENT)
            format_set_width(&conversion, take_amount(&arguments, conversion.width));
        if (conversion.precision <= FROM_ARGUMENT)
            conversion.precision = take_amount(&arguments, conversion.precision);
        print_one(printer, &conversion, seek(&arguments, conversion.position), site);
    }
    va_end(arguments.next);
    va_end(arguments.all);
}
