/* Reads and writes of streams and descriptors.
 *
 * An input function is given only the part of the buffer that may be written. If it has more to
 * deliver than that, the program has a bug; the heap is still whole when it is reported. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "hal/emulator.h"
#include "kernel/libc/checks.h"
#include "kernel/libc/print.h"
#include "kernel/libc/streams.h"
#include "kernel/malloc/allocation.h"
#include "kernel/ports/port.h"

int _write(int file, const char *bytes, int count);

static size_t write_unbuffered(FILE *stream, const char *bytes, size_t count)
{
    size_t done = 0;
    for (int step; done < count; done += (size_t)step) {
        if ((step = _write(stream->_file, bytes + done, (int)(count - done))) <= 0) {
            stream->_flags |= __SERR;
            break;
        }
    }
    return done;
}

/* newlib-nano would take any stream a byte at a time. `_w` is the room in a full buffer. */
size_t stream_write(FILE *stream, const char *bytes, size_t count)
{
    if ((stream == stdout || stream == stderr) &&
        (stream->_flags & (__SNBF | __SLBF | __SWR)) == (__SNBF | __SWR))
        return write_unbuffered(stream, bytes, count);
    size_t done = 0;
    while (done < count) {
        size_t step = stream->_w > 0 ? MIN((size_t)stream->_w, count - done) : 1;
        if (stream->_w > 0) {
            stream->_p = mempcpy(stream->_p, bytes + done, step);
            stream->_w -= (int)step;
        } else if (putc(bytes[done], stream) == EOF) {
            break;
        }
        done += step;
    }
    return done;
}

static int put_letter(int letter, FILE *stream, site_t site)
{
    return STREAM(stream) && stream_write(stream, &(char){(char)letter}, 1) ? (uint8_t)letter : EOF;
}

WRAPPER(int, fputc, int letter, FILE *stream)
{
    return put_letter(letter, stream, CALLER);
}

WRAPPER(int, putchar, int letter)
{
    return put_letter(letter, stdout, CALLER);
}

WRAPPER(int, fgetc, FILE *stream)
{
    const site_t site = CALLER;
    return STREAM(stream) ? stream_get(stream) : EOF;
}

WRAPPER(int, getchar, void)
{
    return stream_get(stdin);
}

WRAPPER(int, putc, int letter, FILE *stream) __attribute__((alias("__wrap_fputc")));
WRAPPER(int, getc, FILE *stream) __attribute__((alias("__wrap_fgetc")));

WRAPPER(size_t, fwrite, const void *bytes, size_t size, size_t count, FILE *stream)
{
    const site_t site = CALLER;
    return size && STREAM(stream) && READS(bytes, size * count)
               ? stream_write(stream, bytes, size * count) / size
               : 0;
}

WRAPPER(int, fputs, const char *text, FILE *stream)
{
    const site_t site = CALLER;
    size_t length = LENGTH(text);
    return STREAM(stream) && stream_write(stream, text, length) == length ? 1 : EOF;
}

WRAPPER(int, puts, const char *text)
{
    size_t length = libc_length(text, CALLER);
    bool is_written = stream_write(stdout, text, length) == length && stream_write(stdout, "\n", 1);
    return is_written ? (int)length + 1 : EOF;
}

/* clang-format off */
CHECKED(ssize_t, write, (int file, const void *bytes, size_t count), (file, bytes, count),
        READS(bytes, count), -1)
CHECKED(int, fflush, (FILE *stream), (stream), !stream || STREAM(stream), EOF)
CHECKED(int, fileno, (FILE *stream), (stream), STREAM(stream), -1)
CHECKED_VOID(rewind, (FILE *stream), (stream), STREAM(stream))
CHECKED_VOID(clearerr, (FILE *stream), (stream), STREAM(stream))
CHECKED(int, fgetpos, (FILE *stream, fpos_t *place), (stream, place),
        STREAM(stream) && WRITES_ONE(place), -1)
CHECKED(int, fsetpos, (FILE *stream, const fpos_t *place), (stream, place),
        STREAM(stream) && READS_ONE(place), -1)
CHECKED(int, fseeko, (FILE *stream, off_t offset, int whence), (stream, offset, whence),
        STREAM(stream), -1)
CHECKED(off_t, ftello, (FILE *stream), (stream), STREAM(stream), -1)
CHECKED(int, feof, (FILE *stream), (stream), STREAM(stream), 1)
CHECKED(int, ferror, (FILE *stream), (stream), STREAM(stream), 1)
CHECKED(int, ungetc, (int letter, FILE *stream), (letter, stream), STREAM(stream), EOF)
CHECKED(int, fseek, (FILE *stream, long offset, int whence), (stream, offset, whence),
        STREAM(stream), -1)
/* clang-format on */

/* On a desktop, a file that is opened with "a+" is read from its start. */
static FILE *at_first_position(FILE *stream)
{
    if (stream && (stream->_flags & (__SAPP | __SRW)) == (__SAPP | __SRW))
        rewind(stream);
    return stream;
}

WRAPPER(FILE *, fopen, const char *path, const char *mode)
{
    const site_t site = CALLER;
    return STRING(path) && STRING(mode) ? at_first_position(fopen(path, mode)) : NULL;
}

WRAPPER(FILE *, freopen, const char *path, const char *mode, FILE *stream)
{
    const site_t site = CALLER;
    bool may_open = STREAM(stream) && STRING(mode) && (!path || STRING(path));
    return may_open ? at_first_position(freopen(path, mode, stream)) : NULL;
}

/* newlib puts a stream that appends at its end, even after a seek. */
WRAPPER(long, ftell, FILE *stream)
{
    const site_t site = CALLER;
    if (!STREAM(stream))
        return -1;
    if ((stream->_flags & (__SAPP | __SWR)) == (__SAPP | __SWR))
        return fflush(stream) ? -1 : stream->_seek(_REENT, stream->_cookie, 0, SEEK_CUR);
    return ftell(stream);
}

WRAPPER(void, perror, const char *text)
{
    const char *error = error_text(errno);
    size_t length = text ? libc_length(text, CALLER) : 0;
    (void)stream_write(stderr, text, length);
    (void)stream_write(stderr, ": ", length ? 2 : 0);
    (void)stream_write(stderr, error, strlen(error));
    (void)stream_write(stderr, "\n", 1);
}

WRAPPER(ssize_t, read, int file, void *bytes, size_t count)
{
    size_t room = libc_room(bytes, count);
    ssize_t done = room || !count ? read(file, bytes, room) : 0;
    if (room < count && done == (ssize_t)room && read(file, &(char){0}, 1) == 1)
        (void)libc_writes(bytes, count, CALLER);
    return done;
}

WRAPPER(size_t, fread, void *bytes, size_t size, size_t count, FILE *stream)
{
    const site_t site = CALLER;
    if (!STREAM(stream))
        return 0;
    size_t room = libc_room(bytes, size * count), done = fread(bytes, 1, room, stream);
    if (room < size * count && done == room && getc(stream) != EOF)
        (void)WRITES(bytes, size * count);
    return size ? done / size : 0;
}

/* Reads up to `size - 1` letters of a line, with or without its end. */
static char *read_line(char *line, size_t size, FILE *stream, bool keeps_end, site_t site)
{
    if (!STREAM(stream))
        return NULL;
    size_t length = 0, room = 0;
    int letter = 0;
    while (length + 1 < size && letter != '\n' && (letter = stream_get(stream)) != EOF) {
        if (length == room) /* a little at a time: the buffer may be far longer than the line */
            room += libc_room(line + length, MIN(size - length, 128));
        if (length < room)
            line[length] = (char)letter;
        length += letter != '\n' || keeps_end;
    }
    if (!size || (letter == EOF && !length))
        return NULL;
    if (WRITES(line, length + 1))
        line[length] = 0;
    return line;
}

WRAPPER(char *, fgets, char *line, int size, FILE *stream)
{
    return read_line(line, (size_t)MAX(size, 0), stream, true, CALLER);
}

WRAPPER(char *, gets, char *line)
{
    return read_line(line, SIZE_MAX, stdin, false, CALLER);
}

/* On a board, the console stays unbuffered: a buffer would be lost at a finding. */
static bool must_be_unbuffered(const FILE *stream)
{
    return port_owns_console() &&
           (stream->_file == STDOUT_FILENO || stream->_file == STDERR_FILENO);
}

/* A tail call would hide the caller, who owns the stream. */
WRAPPER(FILE *, fmemopen, void *bytes, size_t size, const char *mode)
{
    const site_t site = CALLER;
    if (!STRING(mode) || (bytes && !(*mode == 'r' ? READS(bytes, size) : WRITES(bytes, size))))
        return NULL;
    FILE *volatile stream = fmemopen(bytes, size, mode);
    return stream;
}

/* newlib takes the size, which it is meant only to write, for a hint. That is not the program's
 * use. */
WRAPPER(FILE *, open_memstream, char **text, size_t *size)
{
    emulator_ask(EMULATOR_DEFINE, size, sizeof *size);
    FILE *stream = open_memstream(text, size);
    bytes_t room;
    if (stream && default_manager->ops->size_of(default_manager, address_of(*text), &room))
        *text = reallocate(*text, room, CALLER) ?: *text; /* the text is the caller's too */
    return stream;
}

WRAPPER(FILE *, fdopen, int file, const char *mode)
{
    (void)libc_length(mode, CALLER);
    FILE *stream = fdopen(file, mode);
    if (stream && must_be_unbuffered(stream))
        (void)setvbuf(stream, NULL, _IONBF, 0);
    return stream;
}

WRAPPER(int, setvbuf, FILE *stream, char *buffer, int mode, size_t size)
{
    const site_t site = CALLER;
    if (!STREAM(stream) || (buffer && !WRITES(buffer, size)))
        return EOF;
    if (must_be_unbuffered(stream))
        return 0;
    return setvbuf(stream, buffer, mode, size);
}
