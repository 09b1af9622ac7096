/* Adds the clocks that newlib does not declare. On a board without a timer, asking for the time
 * fails to compile. */
#pragma GCC system_header
#include_next <time.h>

#if !defined(_POSIX_TIMERS) && defined(CORDON_PROGRAM)
#define CLOCK_PROCESS_CPUTIME_ID ((clockid_t)2)
#define CLOCK_THREAD_CPUTIME_ID  ((clockid_t)3)
#define CLOCK_MONOTONIC          ((clockid_t)4)
#define CLOCK_MONOTONIC_RAW      ((clockid_t)5)
#define TIME_UTC                 1
_BEGIN_STD_C
#if __POSIX_VISIBLE
int clock_gettime(clockid_t, struct timespec *);
int clock_getres(clockid_t, struct timespec *);
int nanosleep(const struct timespec *, struct timespec *);
#endif
int timespec_get(struct timespec *, int);
_END_STD_C
#endif

#ifdef CORDON_LACKS_TIME
clock_t clock(void) __attribute__((error("this board lacks the 'time' capability")));
time_t time(time_t *) __attribute__((error("this board lacks the 'time' capability")));
#endif
