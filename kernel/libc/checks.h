/* newlib is not instrumented, so the linker sends a program's calls of NAME to __wrap_NAME, which
 * checks what the call will touch, and then calls __real_NAME. The build finds every wrapper and
 * writes the linker's list. Cordon's own calls go to the real functions. */
#pragma once

#include "heap/shadow/check_access.h"

/* Opens a wrapper's definition. */
#define WRAPPER(type, name, ...) PUBLIC type __wrap_##name(__VA_ARGS__)

/* A wrapper that is one call. */
#define SHORT_WRAPPER(type, name, call, ...)                                                       \
    WRAPPER(type, name, __VA_ARGS__)                                                               \
    {                                                                                              \
        return call;                                                                               \
    }

/* A wrapper that checks first and calls afterwards. If `checks` is false, and the run goes on,
 * the call is left out and gives `instead`. */
#define CHECKED(type, name, parameters, arguments, checks, instead)                                \
    PUBLIC type __wrap_##name parameters                                                           \
    {                                                                                              \
        const site_t site = CALLER;                                                                \
        return (checks) ? name arguments : (instead);                                              \
    }

#define CHECKED_VOID(name, parameters, arguments, checks)                                          \
    PUBLIC void __wrap_##name parameters                                                           \
    {                                                                                              \
        const site_t site = CALLER;                                                                \
        if (checks)                                                                                \
            name arguments;                                                                        \
    }

/* A function that takes a format `text` and arguments, and its twin that takes a `list` of them.
 * The last parameters of the macro are those that come before `text`, each with its comma. */
#define VARIADIC_PAIR(...) PAIR_OF(char, __VA_ARGS__)
#define PAIR_OF(letter, name, list_name, call, ...)                                                \
    PUBLIC int __wrap_##list_name(__VA_ARGS__ const letter *text, va_list list)                    \
    {                                                                                              \
        return call;                                                                               \
    }                                                                                              \
    PUBLIC int __wrap_##name(__VA_ARGS__ const letter *text, ...)                                  \
    {                                                                                              \
        va_list list;                                                                              \
        va_start(list, text);                                                                      \
        int count = call;                                                                          \
        va_end(list);                                                                              \
        return count;                                                                              \
    }

/* The checks that a wrapper is made of. They expect its `site`. */
#define READS(pointer, size)     libc_reads(pointer, size, site)
#define READS_BOTH(a, b, size)   libc_reads_both(a, b, size, site)
#define WRITES(pointer, size)    libc_writes(pointer, size, site)
#define READS_ONE(pointer)       READS(pointer, sizeof *(pointer))
#define WRITES_ONE(pointer)      WRITES(pointer, sizeof *(pointer))
#define MAY_WRITE(pointer)       (!(pointer) || WRITES_ONE(pointer))
#define LENGTH(text)             libc_length(text, site)
#define LENGTH_UP_TO(text, most) libc_length_up_to(text, most, site)
#define STRING(text)             (LENGTH(text), true)
/* A FILE is libc's own, but a null or a closed one is the program's mistake. */
#define STREAM(stream)              libc_check(stream, 1, ACTION_READ, site)
#define APART(name, to, from, size) libc_apart(name, to, size, from, size, site)

/* Compiled for speed, a wrapper has the quick yes inline. */
HOT bool libc_need_not_ask(const void *pointer, size_t size)
{
    return !FOR_SIZE && likely(access_is_plainly_fine(address_of(pointer), size));
}

HOT bool libc_check(const void *pointer, size_t size, enum action action, site_t site)
{
    return libc_need_not_ask(pointer, size) ||
           check_access_at(address_of(pointer), size, action, site);
}

/* A read does no harm, so the call may always go ahead. */
HOT bool libc_reads(const void *pointer, size_t size, site_t site)
{
    (void)libc_check(pointer, size, ACTION_READ, site);
    return true;
}

void libc_ask_about_both(const void *a, const void *b, size_t size, site_t site);

/* The same for a comparison. With one way to the slow path, the fast one saves fewer registers. */
HOT bool libc_reads_both(const void *a, const void *b, size_t size, site_t site)
{
    if (!libc_need_not_ask(a, size) || !libc_need_not_ask(b, size))
        libc_ask_about_both(a, b, size, site);
    return true;
}

/* Whether a write that has just been reported may happen all the same. */
bool libc_may_go_on(const void *pointer, size_t size);

HOT bool libc_writes(const void *pointer, size_t size, site_t site)
{
    return libc_check(pointer, size, ACTION_WRITE, site) || libc_may_go_on(pointer, size);
}

/* strlen() and strnlen(), with the bytes that they read checked. */
size_t libc_length(const char *text, site_t site);
size_t libc_length_up_to(const char *text, size_t most, site_t site);

void libc_raise_overlap(const char *name, const void *to, const void *from, size_t size,
                        site_t site);

/* Raises an overlapping-copy unless the two ranges are apart. Always true. */
HOT bool libc_apart(const char *name, const void *to, size_t to_size, const void *from,
                    size_t from_size, site_t site)
{
    addr_t distance = address_of(to) - address_of(from);
    if (unlikely(distance < from_size || -distance < to_size) && to_size && from_size)
        libc_raise_overlap(name, to, from, from_size, site);
    return true;
}

/* How many of `size` bytes may be written before the first that may not. */
size_t libc_room(const void *pointer, size_t size);
