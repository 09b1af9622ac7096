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

/* <ctype.h> cannot serve here, as the wscanf family reads letters beyond a byte. */
static inline int in_lower_case(int letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter;
}

static inline bool is_space(int letter)
{
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

/* Takes the next byte if it is `letter`, in either case. */
static inline bool accept(struct scan *scan, int letter)
{
    return in_lower_case(peek(scan)) == letter && take(scan);
}

static inline bool accept_minus(struct scan *scan)
{
    return !accept(scan, '+') && accept(scan, '-');
}

/* 16 for what is no digit. */
static inline unsigned digit_value(int byte)
{
    if (byte >= '0' && byte <= '9')
        return (unsigned)byte - '0';
    unsigned letter = (unsigned)in_lower_case(byte) - 'a';
    return letter < 6 ? letter + 10 : 16;
}

/* Reads a number in any of strtod()'s forms, and rounds it once, to a float's precision if
 * `is_float`. Sets errno if it is out of range. False if there is none. */
bool scan_real(struct scan *scan, bool is_float, double *value);
