#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "heap/site.h"

/* fwrite() without checks. Returns how many bytes were written. */
size_t stream_write(FILE *stream, const char *bytes, size_t count);

/* getc() without checks, and without a call while the buffer has bytes. */
static inline int stream_get(FILE *stream)
{
    if (stream->_r <= 0)
        return getc(stream);
    stream->_r--;
    return *stream->_p++;
}

/* If a block is an open FILE, closes it, which frees it. */
bool files_close_if_stream(addr_t start, site_t site);
