/* All of a printf or scanf conversion, beyond what console/format.h reads. */
#pragma once

#include "kernel/console/format.h"

/* Both read at `*text` and step past what they read. The first starts just after a '%'. */
void conversion_parse(const char **text, struct conversion *conversion);
void conversion_parse_length(const char **text, struct conversion *conversion);

/* "-", "+", " " or "". */
const char *conversion_sign(const struct conversion *conversion, bool negative);

/* Prints a magnitude after `prefix`, as one of d i u o x X says. */
void print_integer(struct printer *printer, struct conversion *conversion, uint64_t value,
                   const char *prefix);

/* Takes the next argument for one of those letters, and prints it. */
void print_integer_argument(struct printer *printer, struct conversion *conversion,
                            va_list *arguments);
