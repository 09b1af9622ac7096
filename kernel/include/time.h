/* On a board without a clock, asking for the time fails to compile. */
#pragma GCC system_header
#include_next <time.h>

#ifdef CORDON_LACKS_TIME
clock_t clock(void) __attribute__((error("this board lacks the 'time' capability")));
time_t time(time_t *) __attribute__((error("this board lacks the 'time' capability")));
#endif
