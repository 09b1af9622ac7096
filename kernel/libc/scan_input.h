/* Reading one byte ahead, for the files of scanf's engine. */
#pragma once

#include <ctype.h>

#include "kernel/libc/scan.h"

enum {
    END = -1,
    UNREAD = -2,
};

struct scan {
    struct scanner *scanner;
    int ahead;
    size_t count; /* of the bytes taken */
    int width;    /* how many more this conversion may take */
    size_t field_start;
    size_t number_end; /* the count after the longest number that was whole */
    site_t site;
};

static inline int peek(struct scan *scan)
{
    if (!scan->width)
        return END;
    if (scan->ahead == UNREAD)
        scan->ahead = scan->scanner->get(scan->scanner);
    return scan->ahead;
}

static inline int take(struct scan *scan)
{
    int byte = peek(scan);
    scan->ahead = UNREAD;
    scan->count++;
    scan->width--;
    return byte;
}

/* Takes the next byte if it is `letter`, in either case. */
static inline bool accept(struct scan *scan, int letter)
{
    return tolower(peek(scan)) == letter && take(scan);
}

static inline bool accept_minus(struct scan *scan)
{
    return !accept(scan, '+') && accept(scan, '-');
}

/* 16 for what is no digit. */
static inline unsigned digit_value(int byte)
{
    if (isdigit(byte))
        return (unsigned)byte - '0';
    return isxdigit(byte) ? (unsigned)tolower(byte) - 'a' + 10 : 16;
}

/* Reads a number in any of strtod()'s forms, and rounds it once, to a float's precision if
 * `is_float`. Sets errno if it is out of range. False if there is none. */
bool scan_real(struct scan *scan, bool is_float, double *value);
