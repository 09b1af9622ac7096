/* Reads and writes of streams and descriptors.
 *
 * An input function is given only the part of the buffer that may be written. If it has more to
 * deliver than that, the program has a bug; the heap is still whole when it is reported. */
#define _GNU_SOURCE
#include <stdio.h>
#include <unistd.h>

#include "kernel/libc/checks.h"
#include "kernel/libc/streams.h"

/* A FILE is libc's own, but a null one is the program's mistake. */
#define STREAM(stream) (address_of(stream) >= NULL_PAGE || READS(stream, 1))

int _write(int file, const char *bytes, int count);
PUBLIC void cordon_run_program(int argc, char **argv) WEAK; /* absent from firmware */

/* newlib would take an unbuffered stream a byte at a time. */
size_t stream_write(FILE *stream, const char *bytes, size_t count)
{
    if ((stream != stdout && stream != stderr) ||
        (stream->_flags & (__SNBF | __SWR)) != (__SNBF | __SWR))
        return fwrite(bytes, 1, count, stream);
    size_t done = 0;
    for (int step; done < count; done += (size_t)step)
        if ((step = _write(stream->_file, bytes + done, (int)(count - done))) <= 0)
            break;
    return done;
}

WRAPPER(size_t, fwrite, const void *bytes, size_t size, size_t count, FILE *stream)
{
    const site_t site = CALLER;
    (void)(STREAM(stream) && READS(bytes, size * count));
    return size ? stream_write(stream, bytes, size * count) / size : 0;
}

static int put_text(const char *text, FILE *stream, site_t site)
{
    size_t length = LENGTH(text);
    return STREAM(stream) && stream_write(stream, text, length) == length ? 1 : EOF;
}

WRAPPER(int, fputs, const char *text, FILE *stream)
{
    return put_text(text, stream, CALLER);
}

WRAPPER(int, puts, const char *text)
{
    return put_text(text, stdout, CALLER) == EOF || !stream_write(stdout, "\n", 1) ? EOF : 1;
}

/* clang-format off */
CHECKED(ssize_t, write, (int file, const void *bytes, size_t count), (file, bytes, count),
        READS(bytes, count), -1)
CHECKED(FILE *, fopen, (const char *path, const char *mode), (path, mode),
        STRING(path) && STRING(mode), NULL)
CHECKED(int, fclose, (FILE *stream), (stream), STREAM(stream), EOF)
CHECKED(int, fgetc, (FILE *stream), (stream), STREAM(stream), EOF)
/* clang-format on */

WRAPPER(void, perror, const char *text)
{
    if (text)
        (void)libc_length(text, CALLER);
    perror(text);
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
    (void)STREAM(stream);
    size_t room = libc_room(bytes, size * count), done = fread(bytes, 1, room, stream);
    if (room < size * count && done == room && getc(stream) != EOF)
        (void)WRITES(bytes, size * count);
    return size ? done / size : 0;
}

/* Reads up to `size - 1` letters of a line, with or without its end. */
static char *read_line(char *line, size_t size, FILE *stream, bool keeps_end, site_t site)
{
    (void)STREAM(stream);
    size_t length = 0, room = 0;
    int letter = 0;
    while (length + 1 < size && letter != '\n' && (letter = getc(stream)) != EOF) {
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

/* On a board, output stays unbuffered: a buffer would be lost at a finding. */
WRAPPER(int, setvbuf, FILE *stream, char *buffer, int mode, size_t size)
{
    const site_t site = CALLER;
    if (!STREAM(stream) || (buffer && !WRITES(buffer, size)))
        return EOF;
    if ((stream == stdout || stream == stderr) && cordon_run_program)
        return 0;
    return setvbuf(stream, buffer, mode, size);
}
