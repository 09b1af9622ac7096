#pragma once

#include <stdbool.h>
#include <stdio.h>

/* fwrite() without checks. Returns how many bytes were written. */
size_t stream_write(FILE *stream, const char *bytes, size_t count);
