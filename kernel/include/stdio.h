/* Adds the two POSIX functions that newlib does not declare. */
#pragma GCC system_header
#include_next <stdio.h>

#if __POSIX_VISIBLE >= 200809
_BEGIN_STD_C
ssize_t getline(char **, size_t *, FILE *);
ssize_t getdelim(char **, size_t *, int, FILE *);
_END_STD_C
#endif
