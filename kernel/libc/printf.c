/* The printf family. It replaces newlib-nano's, which misprints %zu, %lld, %hhu and %f. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "kernel/libc/checks.h"
#include "kernel/libc/print.h"
#include "kernel/libc/streams.h"
#include "kernel/malloc/allocation.h"

struct to_stream {
    struct printer printer;
    FILE *stream; /* or NULL, for `file` */
    int file;
    bool failed;
};

static void write_to_stream(struct printer *self, const char *text, size_t length)
{
    struct to_stream *to = (struct to_stream *)self;
    to->failed |= length != (to->stream ? stream_write(to->stream, text, length)
                                        : (size_t)write(to->file, text, length));
}

static int print_to_file(FILE *stream, int file, const char *text, va_list list, site_t site)
{
    struct to_stream to = {{write_to_stream, 0}, stream, file, false};
    print_checked(&to.printer, text, list, site);
    return to.failed ? -1 : (int)to.printer.count;
}

static int print_to_stream(FILE *stream, const char *text, va_list list, site_t site)
{
    return STREAM(stream) ? print_to_file(stream, -1, text, list, site) : -1;
}

/* Writes no further than it may. What the whole would have needed is checked at the end. */
struct to_memory {
    struct printer printer;
    char *start;
    size_t size;
    site_t site;
};

static void write_to_memory(struct printer *self, const char *text, size_t length)
{
    struct to_memory *to = (struct to_memory *)self;
    if (self->count >= to->size)
        return;
    char *at = to->start + self->count;
    length = MIN(length, to->size - self->count);
    if (unlikely(address_of(text) - address_of(to->start) <= self->count))
        (void)libc_apart("sprintf", to->start, self->count + length, text, length, to->site);
    if (unlikely(!access_is_plainly_fine(address_of(at), length)) &&
        libc_room(at, length) < length) {
        length = libc_room(at, length);
        to->size = self->count + length;
    }
    if (length == 1)
        *at = *text;
    else
        memmove(at, text, length);
}

static int print_to_memory(char *start, size_t size, const char *text, va_list list, site_t site)
{
    struct to_memory to = {{write_to_memory, 0}, start, size - (size > 0), site};
    print_checked(&to.printer, text, list, site);
    size_t length = MIN(to.printer.count, size - 1);
    if (size && WRITES(start, length + 1))
        start[length] = 0;
    return (int)to.printer.count;
}

static int print_to_new_memory(char **result, const char *text, va_list list, site_t site)
{
    size_t size = (size_t)print_to_memory(NULL, 0, text, list, site) + 1;
    if (!WRITES_ONE(result) || !(*result = allocate(size, MIN_ALIGN, site)))
        return -1;
    return print_to_memory(*result, size, text, list, site);
}

/* clang-format off */
#define STREAM_FAMILY(name, vname) \
    VARIADIC_PAIR(name, vname, print_to_stream(stdout, text, list, CALLER)) \
    VARIADIC_PAIR(f##name, vf##name, print_to_stream(stream, text, list, CALLER), FILE *stream,)

STREAM_FAMILY(printf, vprintf)
STREAM_FAMILY(iprintf, viprintf)
VARIADIC_PAIR(dprintf, vdprintf, print_to_file(NULL, file, text, list, CALLER), int file,)
VARIADIC_PAIR(sprintf, vsprintf, print_to_memory(to, SIZE_MAX, text, list, CALLER), char *to,)
VARIADIC_PAIR(siprintf, vsiprintf, print_to_memory(to, SIZE_MAX, text, list, CALLER), char *to,)
VARIADIC_PAIR(snprintf, vsnprintf, print_to_memory(to, size, text, list, CALLER),
              char *to, size_t size,)
VARIADIC_PAIR(sniprintf, vsniprintf, print_to_memory(to, size, text, list, CALLER),
              char *to, size_t size,)
VARIADIC_PAIR(asprintf, vasprintf, print_to_new_memory(result, text, list, CALLER), char **result,)
/* clang-format on */
