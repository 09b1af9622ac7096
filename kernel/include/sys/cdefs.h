/* Told that malloc's memory is unshared, the optimiser deletes stores to it, bad ones included. */
#pragma GCC system_header
#include_next <sys/cdefs.h>

#undef __malloc_like
#define __malloc_like
