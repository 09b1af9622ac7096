/* The wprintf family, which newlib-nano lacks. */
#include <stdio.h>
#include <wchar.h>

#include "kernel/libc/checks.h"
#include "kernel/libc/print.h"
#include "kernel/libc/streams.h"

/* Takes UTF-8, and counts letters. */
struct wide_printer {
    struct printer printer;
    FILE *stream;
    wchar_t *start;
    size_t room, letters;
    bool failed;
};

static bool continues_letter(char byte)
{
    return (byte & 0xC0) == 0x80;
}

static void write_to_stream(struct printer *self, const char *text, size_t length)
{
    struct wide_printer *to = (struct wide_printer *)self;
    to->failed |= stream_write(to->stream, text, length) != length;
    while (length--)
        to->letters += !continues_letter(*text++);
}

static void write_to_memory(struct printer *self, const char *text, size_t length)
{
    struct wide_printer *to = (struct wide_printer *)self;
    for (const uint8_t *byte = (const uint8_t *)text; length--; byte++) {
        bool continues = continues_letter((char)*byte) && to->letters;
        to->letters += !continues;
        if (to->letters > to->room)
            continue;
        wchar_t *letter = to->start + to->letters - 1;
        if (continues)
            *letter = *letter << 6 | (*byte & 0x3F);
        else
            *letter = *byte & (*byte < 0x80 ? 0x7F : *byte < 0xE0 ? 0x1F : 0x0F);
    }
}

static int print_to_stream(FILE *stream, const wchar_t *text, va_list list, site_t site)
{
    struct wide_printer to = {{write_to_stream, 0}, stream};
    (void)STREAM(stream);
    print_checked_wide(&to.printer, text, list, site);
    return to.failed ? -1 : (int)to.letters;
}

static int print_to_memory(wchar_t *start, size_t size, const wchar_t *text, va_list list,
                           site_t site)
{
    size_t room =
        libc_room(start, MIN(size, SIZE_MAX / sizeof *start) * sizeof *start) / sizeof *start;
    struct wide_printer to = {{write_to_memory, 0}, NULL, start, room};
    print_checked_wide(&to.printer, text, list, site);
    size_t length = MIN(to.letters, size - 1);
    if (size && WRITES(start, (length + 1) * sizeof *start))
        start[length] = 0;
    return to.letters < size ? (int)to.letters : -1;
}

/* clang-format off */
PAIR_OF(wchar_t, wprintf, vwprintf, print_to_stream(stdout, text, list, CALLER))
PAIR_OF(wchar_t, fwprintf, vfwprintf, print_to_stream(stream, text, list, CALLER), FILE *stream,)
PAIR_OF(wchar_t, swprintf, vswprintf, print_to_memory(to, size, text, list, CALLER),
        wchar_t *to, size_t size,)
/* clang-format on */
