#include "kernel/libc/scan.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "kernel/libc/checks.h"
#include "kernel/libc/print.h"

enum {
    END = -1,
    UNREAD = -2,
    KEPT_DIGITS = 80, /* of a real number; the others only say that it is a little larger */
};

struct scan {
    struct scanner *scanner;
    int ahead;
    size_t count; /* of the bytes taken */
    int width;    /* how many more this conversion may take */
    size_t field_start;
    site_t site;
};

static int peek(struct scan *scan)
{
    if (!scan->width)
        return END;
    if (scan->ahead == UNREAD)
        scan->ahead = scan->scanner->get(scan->scanner);
    return scan->ahead;
}

static int take(struct scan *scan)
{
    int byte = peek(scan);
    scan->ahead = UNREAD;
    scan->count++;
    scan->width--;
    return byte;
}

/* Takes the next byte if it is `letter`, in either case. */
static bool accept(struct scan *scan, int letter)
{
    return tolower(peek(scan)) == letter && take(scan);
}

static bool accept_word(struct scan *scan, const char *word)
{
    while (*word && accept(scan, *word))
        word++;
    return !*word;
}

static void skip_spaces(struct scan *scan)
{
    for (scan->width = INT_MAX; isspace(peek(scan));)
        (void)take(scan);
}

static bool accept_minus(struct scan *scan)
{
    return !accept(scan, '+') && accept(scan, '-');
}

static unsigned digit_value(int byte)
{
    if (isdigit(byte))
        return (unsigned)byte - '0';
    return isxdigit(byte) ? (unsigned)tolower(byte) - 'a' + 10 : 16;
}

/* Base 0 goes by the prefix. A value too large sticks at the limit, as in strtoull(). */
static bool scan_integer(struct scan *scan, unsigned base, bool is_signed, uint64_t *value)
{
    bool negative = accept_minus(scan), has_digit = accept(scan, '0'), too_large = false;
    if (has_digit && (base == 0 || base == 16) && accept(scan, 'x'))
        base = 16;
    else if (base == 0)
        base = has_digit ? 8 : 10;
    for (*value = 0; digit_value(peek(scan)) < base; has_digit = true) {
        too_large |= __builtin_mul_overflow(*value, base, value);
        too_large |= __builtin_add_overflow(*value, digit_value(take(scan)), value);
    }
    uint64_t limit = is_signed ? (uint64_t)INT64_MAX + negative : UINT64_MAX;
    if (too_large || *value > limit)
        *value = limit;
    else if (negative)
        *value = -*value;
    return has_digit;
}

struct numeral {
    struct printer printer;
    char text[KEPT_DIGITS + 24];
};

static void add_to_numeral(struct printer *self, const char *text, size_t length)
{
    memcpy(((struct numeral *)self)->text + self->count, text, length);
}

/* Rewrites the number as digits and one exponent, so that any length of it fits a small buffer. */
static bool scan_numeral(struct scan *scan, struct printer *numeral)
{
    bool has_digit = accept(scan, '0'), is_hex = has_digit && accept(scan, 'x');
    format(numeral, is_hex ? "0x0" : "0");
    int kept = 0, shift = 0;
    bool after_point = false, inexact = false;
    for (;;) {
        if (!after_point && accept(scan, '.'))
            after_point = true;
        if (digit_value(peek(scan)) >= (is_hex ? 16U : 10U))
            break;
        int digit = take(scan);
        bool fits = kept < KEPT_DIGITS;
        has_digit = true;
        if (fits && (kept || digit != '0'))
            format_repeat(numeral, (char)digit, ++kept > 0);
        inexact |= !fits && digit != '0';
        shift += fits ? -after_point : !after_point;
    }
    format_repeat(numeral, '1', inexact);
    uint64_t exponent = 0;
    if (has_digit && accept(scan, is_hex ? 'p' : 'e'))
        (void)scan_integer(scan, 10, true, &exponent);
    int64_t total = MIN(MAX((int64_t)exponent, -INT_MAX), INT_MAX) +
                    (int64_t)(shift - inexact) * (is_hex ? 4 : 1);
    format(numeral, is_hex ? "p%d" : "e%d", (int)MIN(MAX(total, -9999), 9999));
    return has_digit;
}

static bool scan_real(struct scan *scan, double *value)
{
    struct numeral numeral = {{add_to_numeral, 0}, {0}};
    bool negative = accept_minus(scan), found;
    if (accept(scan, 'i')) {
        found = accept_word(scan, "nf") && (!accept(scan, 'i') || accept_word(scan, "nity"));
        *value = __builtin_inf();
    } else if (accept(scan, 'n')) {
        found = accept_word(scan, "an");
        *value = __builtin_nan("");
    } else {
        found = scan_numeral(scan, &numeral.printer);
        *value = strtod(numeral.text, NULL);
    }
    *value = negative ? -*value : *value;
    return found;
}

/* `set` runs from just after the '[' to its ']'. */
static bool set_holds(const char *set, const char *end, int byte)
{
    bool inverted = *set == '^';
    for (const uint8_t *at = (const uint8_t *)set + inverted; at < (const uint8_t *)end; at++) {
        uint8_t low = *at;
        if (at[1] == '-' && at + 2 < (const uint8_t *)end && low <= at[2])
            at += 2;
        if (byte >= low && byte <= *at)
            return !inverted;
    }
    return inverted;
}

/* The bytes that a conversion stores; for text, those of one letter. */
static size_t stored_size(const struct conversion *conversion)
{
    int letter = tolower(conversion->letter);
    if (strchr("cs[", letter))
        return conversion->is_long ? sizeof(wchar_t) : 1;
    if (strchr("aefg", letter))
        return conversion->is_long ? sizeof(double) : sizeof(float);
    return letter == 'p' ? sizeof(void *) : conversion->size;
}

/* For %c, %s and %[. Stores what it may, and checks the whole length at the end. */
static bool scan_letters(struct scan *scan, const struct conversion *conversion, const char *set,
                         const char *set_end, char *to)
{
    size_t unit = stored_size(conversion), size = 0;
    char letter = conversion->letter;
    bool stores = to;
    for (int byte; (byte = peek(scan)) != END; size += unit) {
        if (letter == 's' ? isspace(byte) : letter == '[' && !set_holds(set, set_end, byte))
            break;
        (void)take(scan);
        if ((stores = stores && libc_room(to + size, unit) == unit))
            memcpy(to + size, &byte, unit);
    }
    size_t closing = letter == 'c' ? 0 : unit;
    if (to && size && libc_writes(to, size + closing, scan->site))
        memset(to + size, 0, closing);
    return size;
}

static bool scan_number(struct scan *scan, const struct conversion *conversion, void *to)
{
    char letter = (char)tolower(conversion->letter);
    size_t size = stored_size(conversion);
    uint64_t bits = 0;
    if (strchr("aefg", letter)) {
        double value;
        if (!scan_real(scan, &value))
            return false;
        float narrow = (float)value;
        memcpy(&bits, conversion->is_long ? (void *)&value : &narrow, size);
    } else {
        static const char letters[] = "diuoxp";
        static const uint8_t bases[] = {10, 0, 10, 8, 16, 16};
        const char *known = strchr(letters, letter);
        if (!known || !scan_integer(scan, bases[known - letters], known - letters < 2, &bits))
            return false;
    }
    if (to)
        store_integer(to, size, bits, scan->site);
    return true;
}

/* `*text` is just after a '%'. False if the input does not match. */
static bool convert(struct scan *scan, const char **text, va_list *arguments, int *stored)
{
    bool stores = **text != '*';
    *text += !stores;
    int width = format_parse_number(text);
    struct conversion conversion;
    format_parse_length(text, &conversion);
    char letter = conversion.letter;
    const char *set = *text;
    if (letter == '[') {
        const char *first = set + (*set == '^'), *end = *first ? strchr(first + 1, ']') : NULL;
        if (!end)
            return false;
        *text = end + 1;
    } else if (letter != 'c' && letter != 'n') {
        skip_spaces(scan);
    }
    scan->field_start = scan->count;
    scan->width = width ? width : letter == 'c' ? 1 : INT_MAX;
    if (letter == '%' || !letter)
        return letter && accept(scan, '%');

    void *to = stores ? va_arg(*arguments, void *) : NULL;
    if (stores && !to)
        (void)libc_writes(to, stored_size(&conversion), scan->site);
    if (letter == 'n') {
        if (to)
            store_integer(to, conversion.size, scan->count, scan->site);
        return true;
    }
    bool found = letter == 'c' || letter == 's' || letter == '['
                     ? scan_letters(scan, &conversion, set, *text - 1, to)
                     : scan_number(scan, &conversion, to);
    *stored += found && stores;
    return found;
}

int scan_checked(struct scanner *scanner, const char *text, va_list list, site_t site)
{
    struct scan scan = {scanner, UNREAD, .site = site};
    va_list arguments;
    va_copy(arguments, list);
    (void)LENGTH(text);
    int stored = 0;
    bool matches = true;
    while (matches && *text) {
        uint8_t letter = (uint8_t)*text++;
        scan.width = INT_MAX;
        scan.field_start = scan.count;
        if (letter == '%')
            matches = convert(&scan, &text, &arguments, &stored);
        else if (isspace(letter))
            skip_spaces(&scan);
        else if ((matches = peek(&scan) == letter))
            (void)take(&scan);
    }
    va_end(arguments);
    if (scan.ahead >= 0)
        scanner->unget(scanner, scan.ahead);
    bool ran_dry = !matches && scan.ahead == END && scan.count == scan.field_start;
    return ran_dry && !stored ? END : stored;
}
