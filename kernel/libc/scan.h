/* scanf's engine: all of C99, with every store checked. */
#pragma once

#include <stdarg.h>

#include "heap/block.h"

struct scanner {
    int (*get)(struct scanner *self); /* a byte, or -1 at the end */
    void (*unget)(struct scanner *self, int byte);
    void *(*reallocate)(void *pointer, bytes_t size, site_t site); /* for `%ms`; may be NULL */
};

/* Returns what scanf() does. */
int scan_checked(struct scanner *scanner, const char *text, va_list arguments, site_t site);

/* strtod(), or strtof() if `is_float`, without checks. `end` is not NULL. */
double scan_real_text(const char *text, char **end, bool is_float);
