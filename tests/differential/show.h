/* These programs print what libc gives them, and must print the same here as on the host. */
#pragma once

#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array)    (sizeof(array) / sizeof *(array))
#define EACH(i, array)  for (size_t i = 0; (i) < COUNT(array); (i)++)
#define NUMBER(value)   show_number(__LINE__, (long long)(value))
#define SIGN(value)     show_sign(__LINE__, value)
#define AT(found, base) show_place(__LINE__, found, base)
#define BYTES(array)    show_bytes(__LINE__, array, sizeof(array))
#define TEXT(text)      show_text(__LINE__, text)

static inline void show_number(int line, long long value)
{
    int error = errno;
    printf("%d: %lld %s\n", line, value, value < 0 && error ? strerror(error) : "");
    errno = 0;
}

static inline void show_sign(int line, int value)
{
    printf("%d: %d\n", line, (value > 0) - (value < 0));
}

static inline void show_place(int line, const void *found, const void *base)
{
    printf("%d: @%td\n", line, found ? (const char *)found - (const char *)base : -1);
}

static inline void show_bytes(int line, const void *bytes, size_t size)
{
    printf("%d:", line);
    for (const unsigned char *at = bytes; size--; at++)
        printf(" %x", *at);
    putchar('\n');
}

static inline void show_text(int line, const char *text)
{
    printf("%d: [%s]\n", line, text ? text : "NULL");
}
