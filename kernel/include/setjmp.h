/* Adds POSIX's other names. There is no signal mask to save. */
#pragma GCC system_header
#include_next <setjmp.h>
#include <sys/features.h>

#if __POSIX_VISIBLE && !defined(sigsetjmp)
typedef jmp_buf sigjmp_buf;
#define sigsetjmp(place, saves_mask) setjmp(place)
#define siglongjmp                   longjmp
#define _setjmp                      setjmp
#define _longjmp                     longjmp
#endif
