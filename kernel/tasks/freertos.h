/* FreeRTOS, with no edit to it: the linker sends the calls between its files through wrappers.
 * These are the few declarations that they need, which hold from version 9 on. */
#pragma once

#include "heap/site.h"

/* Opens a wrapper's definition. A configuration may lack the real function. */
#define RTOS_WRAPPER(type, name, ...)                                                              \
    PUBLIC WEAK type __real_##name(__VA_ARGS__);                                                   \
    PUBLIC type __wrap_##name(__VA_ARGS__)

/* The site of a block: the program's call of the kernel, if that is what allocates or frees it. */
site_t freertos_site(site_t caller);
