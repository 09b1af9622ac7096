/* Wide letters on streams, as UTF-8, and the wscanf family. Recent newlib-nano has none of it. */
#include <stdio.h>
#include <wchar.h>

#include "kernel/libc/checks.h"
#include "kernel/libc/print.h"
#include "kernel/libc/scan.h"
#include "kernel/libc/streams.h"
#include "kernel/malloc/allocation.h"

static wint_t put_wide(wchar_t letter, FILE *stream, site_t site)
{
    char bytes[4];
    size_t length = encode_utf8(letter, bytes);
    return STREAM(stream) && stream_write(stream, bytes, length) == length ? (wint_t)letter : WEOF;
}

static wint_t get_wide(FILE *stream, site_t site)
{
    int first = STREAM(stream) ? stream_get(stream) : EOF;
    if (first < 0xC0)
        return (wint_t)first;
    int more = 1 + (first >= 0xE0) + (first >= 0xF0);
    wint_t letter = (wint_t)first & 0x3FU >> more;
    while (more--)
        letter = letter << 6 | ((wint_t)stream_get(stream) & 0x3F);
    return letter;
}

static wint_t unget_wide(wint_t letter, FILE *stream)
{
    char bytes[4];
    for (size_t left = letter == WEOF ? 0 : encode_utf8((wchar_t)letter, bytes); left;)
        if (ungetc(bytes[--left], stream) == EOF)
            return WEOF;
    return letter;
}

SHORT_WRAPPER(wint_t, fputwc, put_wide(letter, stream, CALLER), wchar_t letter, FILE *stream)
SHORT_WRAPPER(wint_t, putwc, put_wide(letter, stream, CALLER), wchar_t letter, FILE *stream)
SHORT_WRAPPER(wint_t, putwchar, put_wide(letter, stdout, CALLER), wchar_t letter)
SHORT_WRAPPER(wint_t, fgetwc, get_wide(stream, CALLER), FILE *stream)
SHORT_WRAPPER(wint_t, getwc, get_wide(stream, CALLER), FILE *stream)
SHORT_WRAPPER(wint_t, getwchar, get_wide(stdin, CALLER), void)
SHORT_WRAPPER(wint_t, ungetwc, unget_wide(letter, stream), wint_t letter, FILE *stream)

WRAPPER(int, fputws, const wchar_t *text, FILE *stream)
{
    const site_t site = CALLER;
    for (; READS_ONE(text) && *text; text++)
        if (put_wide(*text, stream, site) == WEOF)
            return EOF;
    return 1;
}

WRAPPER(wchar_t *, fgetws, wchar_t *line, int size, FILE *stream)
{
    const site_t site = CALLER;
    wint_t letter = 0;
    int length = 0;
    while (length + 1 < size && letter != '\n' && (letter = get_wide(stream, site)) != WEOF)
        if (WRITES_ONE(line + length++))
            line[length - 1] = (wchar_t)letter;
    if (size < 1 || (letter == WEOF && !length) || !WRITES_ONE(line + length))
        return NULL;
    line[length] = 0;
    return line;
}

/* Reads `stream`, or else `next`. */
struct wide_scanner {
    struct scanner scanner;
    FILE *stream;
    const wchar_t *next;
    site_t site;
};

static int get_letter(struct scanner *self)
{
    struct wide_scanner *from = (struct wide_scanner *)self;
    if (from->stream)
        return (int)get_wide(from->stream, from->site);
    (void)libc_reads(from->next, sizeof *from->next, from->site);
    return *from->next ? (int)*from->next++ : EOF;
}

static void unget_letter(struct scanner *self, int letter)
{
    struct wide_scanner *from = (struct wide_scanner *)self;
    if (from->stream)
        (void)unget_wide((wint_t)letter, from->stream);
}

static int scan_wide(FILE *stream, const wchar_t *input, const wchar_t *text, va_list list,
                     site_t site)
{
    struct wide_scanner from = {{get_letter, unget_letter, reallocate}, stream, input, site};
    size_t length = wcslen(text);
    (void)READS(text, (length + 1) * sizeof *text);
    char narrow[length + 1];
    for (size_t i = 0; i <= length; i++)
        narrow[i] = (char)MIN(text[i], 0xFF);
    return scan_checked(&from.scanner, narrow, list, site);
}

/* clang-format off */
PAIR_OF(wchar_t, wscanf, vwscanf, scan_wide(stdin, NULL, text, list, CALLER))
PAIR_OF(wchar_t, fwscanf, vfwscanf, scan_wide(stream, NULL, text, list, CALLER), FILE *stream,)
PAIR_OF(wchar_t, swscanf, vswscanf, scan_wide(NULL, input, text, list, CALLER), const wchar_t *input,)
/* clang-format on */
