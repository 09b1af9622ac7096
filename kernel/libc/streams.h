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

/* Closes each open FILE that is chosen, which frees it. */
void files_close_each(bool (*is_chosen)(addr_t stream), site_t site);
