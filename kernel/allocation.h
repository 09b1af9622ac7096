/* The one entry and the one exit: every allocation and release of a program and of libc.
 *
 * malloc() and free() take a short cut into the default heap when nothing here would have more to
 * do than pass them on. See kernel/heaps/. */
#pragma once

#include "heap/manager.h"

/* Each of these closes the short cut. */
enum detour {
    DETOUR_SETTINGS = 1, /* recording, or going on after findings */
    DETOUR_SCOPE = 2,
    DETOUR_MIXED = 4, /* an unguarded heap cannot tell other managers' blocks from its own */
    DETOUR_LIBC_SETUP = 8,
};

struct allocation {
    uint8_t detours;
    bool has_failed;
    /* The manager that malloc() is to use now, or NULL for the default one. May be NULL. */
    struct manager *(*scoped)(void);
    /* Set by a manager that can leak by itself, and called at exit. May be NULL. */
    void (*report_more_leaks)(void);
};
extern struct allocation allocation;

/* Starts the default heap as the settings say. */
void allocation_start(void);

void allocation_detour(enum detour reason, bool on);

/* These set errno when there is no room. `allocate` obeys scopes; a NULL manager is the default. */
void *allocate(bytes_t size, bytes_t align, site_t site);
void *allocate_from(struct manager *manager, bytes_t size, bytes_t align, site_t site);
void *reallocate(void *pointer, bytes_t size, site_t site);
void release(void *pointer, site_t site);

/* `count * size`, or a size that no heap has. */
static inline bytes_t array_size(bytes_t count, bytes_t size)
{
    bytes_t product;
    return __builtin_mul_overflow(count, size, &product) ? ~0U : product;
}
