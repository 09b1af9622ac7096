#include "kernel/libc/print.h"

#include <errno.h>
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
        conversion_parse(&text, &conversion);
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

size_t encode_utf8(wchar_t wide, char bytes[4])
{
    unsigned letter = (unsigned)wide > 0x10FFFF ? '?' : (unsigned)wide;
    size_t length = 1U + (letter >= 0x80) + (letter >= 0x800) + (letter >= 0x10000);
    for (size_t i = length - 1; i; i--, letter >>= 6)
        bytes[i] = (char)(0x80 | (letter & 0x3F));
    bytes[0] = (char)(length == 1 ? letter : 0xFF00U >> length | letter);
    return length;
}

/* Prints up to `most` letters. Width and precision count bytes, unless `counts_letters`. */
static void print_wide(struct printer *printer, struct conversion *conversion, const wchar_t *text,
                       size_t most, bool counts_letters, site_t site)
{
    char bytes[4];
    size_t count = 0, length = 0, room = (size_t)MAX(conversion->precision, -1);
    for (; count < most && length < room && READS_ONE(text + count) && text[count]; count++) {
        size_t step = counts_letters ? 1 : encode_utf8(text[count], bytes);
        if (step > room - length)
            break;
        length += step;
    }
    conversion->flags &= ~(unsigned)FLAG_ZEROS;
    int after = format_open_field(printer, conversion, "", (int)length);
    for (size_t i = 0; i < count; i++)
        format_write(printer, bytes, encode_utf8(text[i], bytes));
    format_repeat(printer, ' ', after);
}

static void print_pointer(struct printer *printer, struct conversion *conversion,
                          const void *pointer)
{
    conversion->letter = 'x';
    if (pointer)
        print_integer(printer, conversion, (uintptr_t)pointer, "0x");
    else
        format_text(printer, conversion, "(nil)", 5);
}

static bool is_integer(char letter)
{
    return letter == 'd' || letter == 'u' || letter == 'x' || letter == 'i' || letter == 'X' ||
           letter == 'o';
}

static void print_one(struct printer *printer, struct conversion *conversion, va_list *argument,
                      bool is_wide, site_t site)
{
    if (is_integer(conversion->letter)) {
        print_integer_argument(printer, conversion, argument);
    } else if (conversion->letter == 's' && conversion->is_long) {
        print_wide(printer, conversion, va_arg(*argument, const wchar_t *), SIZE_MAX, is_wide,
                   site);
    } else if (conversion->letter == 'c' && conversion->is_long) {
        print_wide(printer, conversion, &(wchar_t){(wchar_t)va_arg(*argument, wint_t)}, 1, is_wide,
                   site);
    } else if (conversion->letter == 'm') {
        const char *text = error_text(errno);
        format_text(printer, conversion, text,
                    strnlen(text, (size_t)MAX(conversion->precision, -1)));
    } else if (conversion->letter == 'p') {
        print_pointer(printer, conversion, va_arg(*argument, void *));
    } else if (conversion->letter == 'c') {
        format_text(printer, conversion, &(char){(char)va_arg(*argument, int)}, 1);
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
        format_write(printer, "%", 1);
        format_write(printer, &conversion->letter, conversion->letter && conversion->letter != '%');
    }
}

static void print_all(struct printer *printer, const char *text, va_list list, bool is_wide,
                      site_t site)
{
    struct arguments arguments = {.text = text};
    va_copy(arguments.all, list);
    va_copy(arguments.next, list);
    while (format_plain_text(printer, &text)) {
        struct conversion conversion;
        conversion_parse(&text, &conversion);
        if (conversion.width <= FROM_ARGUMENT)
            format_set_width(&conversion, take_amount(&arguments, conversion.width));
        if (conversion.precision <= FROM_ARGUMENT)
            conversion.precision = take_amount(&arguments, conversion.precision);
        print_one(printer, &conversion, seek(&arguments, conversion.position), is_wide, site);
    }
    va_end(arguments.next);
    va_end(arguments.all);
}

void print_checked(struct printer *printer, const char *text, va_list list, site_t site)
{
    (void)LENGTH(text);
    print_all(printer, text, list, false, site);
}

void print(struct printer *printer, const char *text, ...)
{
    va_list list;
    va_start(list, text);
    print_all(printer, text, list, false, CALLER);
    va_end(list);
}

void print_checked_wide(struct printer *printer, const wchar_t *text, va_list list, site_t site)
{
    char scratch[4];
    size_t size = 1;
    for (const wchar_t *at = text; READS_ONE(at) && *at; at++)
        size += encode_utf8(*at, scratch);
    char narrow[size + sizeof scratch], *end = narrow;
    while (*text)
        end += encode_utf8(*text++, end);
    *end = 0;
    print_all(printer, narrow, list, true, site);
}
