/* newlib's structure has only the two times. The other members are always 0. */
#pragma GCC system_header
#ifndef _SYS_RESOURCE_H_
#define _SYS_RESOURCE_H_

#include <sys/time.h>

#define RUSAGE_SELF     0
#define RUSAGE_CHILDREN (-1)

struct rusage {
    struct timeval ru_utime, ru_stime;
    long ru_maxrss, ru_minflt, ru_majflt, ru_inblock, ru_oublock, ru_nvcsw, ru_nivcsw;
};

__BEGIN_DECLS
int getrusage(int, struct rusage *);
__END_DECLS

#endif
