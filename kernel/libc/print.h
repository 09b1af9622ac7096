/* printf's engine, for a program: all of C99, and `%N$`, with every pointer checked. */
#pragma once

#include "heap/block.h"
#include "kernel/libc/conversion.h"

void print_checked(struct printer *printer, const char *text, va_list arguments, site_t site);

/* The same for Cordon's own text, where that needs more than console/format.h has. */
__attribute__((format(printf, 2, 3))) void print(struct printer *printer, const char *text, ...);

/* The same for wprintf. Wide letters are printed as UTF-8, and widths count letters. */
void print_checked_wide(struct printer *printer, const wchar_t *text, va_list arguments,
                        site_t site);

/* Returns how many bytes it has written. */
size_t encode_utf8(wchar_t wide, char bytes[4]);

/* What strerror() gives. */
const char *error_text(int error);

/* One of a e f g, in either case. Exact, and rounded to nearest even. */
void print_real(struct printer *printer, struct conversion *conversion, double value);

/* Stores the low `size` bytes of `value`, for `%n` and for scanf. */
void store_integer(void *pointer, size_t size, uint64_t value, site_t site);
