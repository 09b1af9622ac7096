/* newlib leaves out the macros for formats that its own printf and scanf lack. Cordon's have them.
 */
#pragma GCC system_header
#include <sys/types.h>
#ifndef _WANT_IO_C99_FORMATS
#define _WANT_IO_C99_FORMATS 1
#endif
#include_next <inttypes.h>
