/* The scanf family. It replaces newlib-nano's, which lacks %zu, %lld, %hhu and %f. */
#include <stdio.h>

#include "kernel/libc/checks.h"
#include "kernel/libc/scan.h"
#include "kernel/libc/streams.h"
#include "kernel/malloc/allocation.h"

struct from_stream {
    struct scanner scanner;
    FILE *stream;
};

static int get_from_stream(struct scanner *self)
{
    return stream_get(((struct from_stream *)self)->stream);
}

static void unget_to_stream(struct scanner *self, int byte)
{
    (void)ungetc(byte, ((struct from_stream *)self)->stream);
}

static int scan_stream(FILE *stream, const char *text, va_list list, site_t site)
{
    struct from_stream from = {{get_from_stream, unget_to_stream, reallocate}, stream};
    return STREAM(stream) ? scan_checked(&from.scanner, text, list, site) : EOF;
}

/* Checked as it is read, so a loop of sscanf() through a long text stays linear. */
struct from_memory {
    struct scanner scanner;
    const char *next;
    site_t site;
};

static int get_from_memory(struct scanner *self)
{
    struct from_memory *from = (struct from_memory *)self;
    (void)libc_reads(from->next, 1, from->site);
    return *from->next ? (uint8_t)*from->next++ : EOF;
}

static void unget_to_memory(struct scanner *self, int byte)
{
    (void)byte;
    ((struct from_memory *)self)->next--;
}

static int scan_memory(const char *input, const char *text, va_list list, site_t site)
{
    struct from_memory from = {{get_from_memory, unget_to_memory, reallocate}, input, site};
    return scan_checked(&from.scanner, text, list, site);
}

/* clang-format off */
VARIADIC_PAIR(scanf, vscanf, scan_stream(stdin, text, list, CALLER))
VARIADIC_PAIR(fscanf, vfscanf, scan_stream(stream, text, list, CALLER), FILE *stream,)
VARIADIC_PAIR(sscanf, vsscanf, scan_memory(input, text, list, CALLER), const char *input,)
/* clang-format on */
