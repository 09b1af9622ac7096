/* The time of day, processor time and sleeping. A program may define any of these itself. */
#include <errno.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#include "kernel/libc/checks.h"
#include "kernel/ports/board/clock.h"
#include "kernel/ports/settings.h"
#include "kernel/tasks/task.h"

enum {
    MILLION = 1000000
};

static struct timeval read_clock(clockid_t clock)
{
    bool is_processor_time = clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
    uint64_t elapsed = is_processor_time ? clock_microseconds() : clock_elapsed();
    time_t start = clock == CLOCK_REALTIME ? SETTING(epoch) : 0;
    return (struct timeval){start + (time_t)(elapsed / MILLION), (suseconds_t)(elapsed % MILLION)};
}

PUBLIC WEAK int _gettimeofday(struct timeval *now, void *zone)
{
    (void)zone;
    if (now && libc_writes(now, sizeof *now, CALLER))
        *now = read_clock(CLOCK_REALTIME);
    return 0;
}

PUBLIC WEAK clock_t _times(struct tms *times)
{
    *times =
        (struct tms){.tms_utime = (clock_t)(clock_microseconds() / (MILLION / CLOCKS_PER_SEC))};
    return times->tms_utime;
}

static int give_time(clockid_t clock, struct timespec *to, struct timeval time, site_t site)
{
    if (clock < CLOCK_REALTIME || clock > CLOCK_MONOTONIC_RAW) {
        errno = EINVAL;
        return -1;
    }
    if (WRITES_ONE(to))
        *to = (struct timespec){time.tv_sec, time.tv_usec * 1000};
    return 0;
}

PUBLIC WEAK int clock_gettime(clockid_t clock, struct timespec *now)
{
    return give_time(clock, now, read_clock(clock), CALLER);
}

PUBLIC WEAK int clock_getres(clockid_t clock, struct timespec *step)
{
    return give_time(clock, step ? step : &(struct timespec){0}, (struct timeval){0, 1}, CALLER);
}

PUBLIC WEAK int timespec_get(struct timespec *now, int base)
{
    return base == TIME_UTC && !give_time(CLOCK_REALTIME, now, read_clock(CLOCK_REALTIME), CALLER);
}

PUBLIC WEAK int getrusage(int who, struct rusage *usage)
{
    if (libc_writes(usage, sizeof *usage, CALLER)) {
        *usage = (struct rusage){0};
        if (who == RUSAGE_SELF)
            usage->ru_utime = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    }
    return 0;
}

static int pass_time(uint64_t microseconds)
{
    (tasks.scheduler ? tasks.scheduler->sleep : clock_sleep)(microseconds);
    return 0;
}

PUBLIC WEAK unsigned sleep(unsigned seconds)
{
    return (unsigned)pass_time((uint64_t)seconds * MILLION);
}

PUBLIC WEAK int usleep(useconds_t microseconds)
{
    return pass_time(microseconds);
}

PUBLIC WEAK int nanosleep(const struct timespec *time, struct timespec *left)
{
    (void)left;
    (void)libc_reads(time, sizeof *time, CALLER);
    if (time->tv_sec < 0 || (unsigned long)time->tv_nsec >= 1000UL * MILLION) {
        errno = EINVAL;
        return -1;
    }
    return pass_time((uint64_t)time->tv_sec * MILLION + (unsigned)(time->tv_nsec + 999) / 1000);
}
