/* Functions that allocate for the program. newlib's would leave a site inside libc. */
#define _GNU_SOURCE
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#include "kernel/libc/checks.h"
#include "kernel/libc/streams.h"
#include "kernel/libc/wide_string.h"
#include "kernel/malloc/allocation.h"

static void *duplicate(const void *bytes, size_t size, bool terminate, site_t site)
{
    char *copy = allocate(size + terminate, MIN_ALIGN, site);
    if (copy) {
        memcpy(copy, bytes, size);
        if (terminate)
            copy[size] = 0;
    }
    return copy;
}

PUBLIC WEAK char *strdup(const char *text)
{
    return duplicate(text, libc_length(text, CALLER), true, CALLER);
}

PUBLIC WEAK char *strndup(const char *text, size_t most)
{
    return duplicate(text, libc_length_up_to(text, most, CALLER), true, CALLER);
}

PUBLIC WEAK wchar_t *wcsdup(const wchar_t *text)
{
    size_t size = (wide_length_up_to(text, SIZE_MAX, CALLER) + 1) * sizeof *text;
    return duplicate(text, size, false, CALLER);
}

static ssize_t read_until(char **line, size_t *size, int end, FILE *stream, site_t site)
{
    if (!WRITES_ONE(line) || !WRITES_ONE(size) || !STREAM(stream))
        return -1;
    size_t length = 0;
    for (int letter = end + 1; letter != (uint8_t)end && (letter = stream_get(stream)) != EOF;
         length++) {
        if (!*line || length + 2 > *size) {
            size_t larger = MAX(2 * length, 64);
            char *moved = reallocate(*line, larger, site);
            if (!moved)
                return -1;
            *line = moved;
            *size = larger;
        }
        if (!WRITES(*line + length, 2))
            return -1;
        (*line)[length] = (char)letter;
        (*line)[length + 1] = 0;
    }
    return length ? (ssize_t)length : -1;
}

PUBLIC WEAK ssize_t getdelim(char **line, size_t *size, int end, FILE *stream)
{
    return read_until(line, size, end, stream, CALLER);
}

PUBLIC WEAK ssize_t getline(char **line, size_t *size, FILE *stream)
{
    return read_until(line, size, '\n', stream, CALLER);
}
