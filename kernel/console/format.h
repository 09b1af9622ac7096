/* The base of the one formatter: conversions, fields, text and 32-bit numbers. Reports use it as it
 * is. For a program's printf, libc/print.c adds checks, lengths, floats and the rest. */
#pragma once

#include <stdarg.h>

#include "hal/machine.h"

struct printer {
    void (*write)(struct printer *self, const char *text, size_t length);
    size_t count; /* of the bytes written so far */
};

enum {
    FLAG_LEFT = 1,
    FLAG_ZEROS = 2,
    FLAG_PLUS = 4,
    FLAG_SPACE = 8,
    FLAG_ALTERNATE = 16,

    NOT_GIVEN = -1,
    FROM_ARGUMENT = -2, /* `*`; and `*N$` is FROM_ARGUMENT - N */
};

struct conversion {
    unsigned position; /* N of `%N$`, or 0 */
    unsigned flags;
    int width, precision;
    uint8_t size; /* of an integer argument's type */
    bool is_long; /* `l` or `L` */
    char letter;  /* 0 if the text ends early */
};

/* Reads a conversion's flags, width and precision at `*text`, and steps past them. `amount` reads
 * each of the last two. */
void format_parse_field(const char **text, struct conversion *conversion,
                        int (*amount)(const char **text));

/* A number, or FROM_ARGUMENT for a `*`. */
int format_parse_amount(const char **text);

/* The digits at `*text`, capped at INT_MAX. */
int format_parse_number(const char **text);

void format_write(struct printer *printer, const char *text, size_t length);
void format_repeat(struct printer *printer, char letter, int count);

/* Starts a field: the padding and `prefix` before a body of `length` bytes. Returns how many
 * spaces have to follow the body. */
int format_open_field(struct printer *printer, const struct conversion *conversion,
                      const char *prefix, int length);

void format_text(struct printer *printer, struct conversion *conversion, const char *text,
                 size_t length);

/* Writes the digits of `value` so that they end at `end`, and returns the first. 0 has none. */
char *format_digits(char *end, unsigned value, unsigned base);

/* Prints a number's digits in their field, with as many zeros before them as make `least`. */
void format_number(struct printer *printer, const struct conversion *conversion, const char *prefix,
                   const char *digits, int length, int least);

/* Applies the argument of a `*`: a negative width means "to the left". */
void format_set_width(struct conversion *conversion, int width);

/* Prints up to the next '%', and steps past that. False at the end of the text. */
bool format_plain_text(struct printer *printer, const char **text);

/* These have %s, %c, %u, %d and %x, with flags, a width and a precision. */
void format_list(struct printer *printer, const char *text, va_list arguments);
__attribute__((format(printf, 2, 3))) void format(struct printer *printer, const char *text, ...);

static inline const char *plural(unsigned count)
{
    return count == 1 ? "" : "s";
}
