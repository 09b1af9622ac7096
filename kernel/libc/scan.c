#include "kernel/libc/scan.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "kernel/libc/checks.h"
#include "kernel/libc/print.h"
#include "kernel/libc/scan_input.h"

static void skip_spaces(struct scan *scan)
{
    for (scan->width = INT_MAX; is_space(peek(scan));)
        (void)take(scan);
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

struct letters {
    const struct conversion *conversion;
    const char *set, *set_end;
};

/* The next byte of a %c, %s or %[, or END. */
static int next_letter(struct scan *scan, const struct letters *letters)
{
    int byte = peek(scan);
    char kind = letters->conversion->letter;
    bool ends = byte == END || (kind == 's' && is_space(byte)) ||
                (kind == '[' && !set_holds(letters->set, letters->set_end, byte));
    return ends ? END : take(scan);
}

/* Stores what it may, and checks the whole length at the end. */
static bool scan_letters(struct scan *scan, const struct letters *letters, char *to)
{
    size_t unit = stored_size(letters->conversion), size = 0;
    bool stores = to;
    for (int byte; (byte = next_letter(scan, letters)) != END; size += unit)
        if ((stores = stores && libc_room(to + size, unit) == unit))
            memcpy(to + size, &byte, unit);
    size_t closing = letters->conversion->letter == 'c' ? 0 : unit;
    if (to && size && libc_writes(to, size + closing, scan->site))
        memset(to + size, 0, closing);
    return size;
}

/* For `m`: stores them in a new block of just their size. */
static bool scan_letters_to_block(struct scan *scan, const struct letters *letters, char **to)
{
    void *(*reallocate)(void *, bytes_t, site_t) = scan->scanner->reallocate;
    size_t unit = stored_size(letters->conversion), size = 0, room = 0;
    char *block = NULL;
    for (int byte; reallocate && (byte = next_letter(scan, letters)) != END; size += unit) {
        if (!block || size + 2 * unit > room) {
            char *larger = reallocate(block, room = 2 * room + 32, scan->site);
            if (!larger)
                return block && reallocate(block, 0, scan->site);
            block = larger;
        }
        memcpy(block + size, &byte, unit);
    }
    if (!block)
        return false;
    memset(block + size, 0, unit);
    char *fitted =
        reallocate(block, size + unit * (letters->conversion->letter != 'c'), scan->site);
    store_integer(to, sizeof *to, (uintptr_t)(fitted ? fitted : block), scan->site);
    return true;
}

static bool scan_number(struct scan *scan, const struct conversion *conversion, void *to)
{
    char letter = (char)tolower(conversion->letter);
    size_t size = stored_size(conversion);
    uint64_t bits = 0;
    if (strchr("aefg", letter)) {
        double value;
        if (!scan_real(scan, !conversion->is_long, &value))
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
    bool allocates = **text == 'm';
    *text += allocates;
    struct conversion conversion;
    conversion_parse_length(text, &conversion);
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
    struct letters letters = {&conversion, set, *text - 1};
    bool found;
    if (letter != 'c' && letter != 's' && letter != '[')
        found = scan_number(scan, &conversion, to);
    else if (allocates && to)
        found = scan_letters_to_block(scan, &letters, to);
    else
        found = scan_letters(scan, &letters, to);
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
        else if (is_space(letter))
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
