/* What a desktop's compiler and system give a program, beside libc's functions. */
#include "show.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static _Thread_local int counter = 5, zeros[9];
static _Atomic uint64_t total;
static atomic_char flag;
static int after[4];

int main(void)
{
    zeros[8] = ++counter, total += 1ULL << 40, flag |= 2;
    NUMBER(zeros[8] + zeros[0]), NUMBER(total), NUMBER(atomic_exchange(&flag, 1)), BYTES(after);

    enum {
        ONE,
        TWO
    } choice;
    int32_t number = 7;
    int *plain = &number;
    NUMBER(sscanf("1", "%d", (int *)&choice)), NUMBER(choice == TWO);
    printf("%d %" PRId32 "\n", number, *plain);

    struct timespec before, now;
    struct timeval day;
    struct rusage usage;
    NUMBER(clock_gettime(CLOCK_MONOTONIC, &before)), NUMBER(usleep(2000)), NUMBER(sleep(0));
    NUMBER(nanosleep(&(struct timespec){0, 1000000}, NULL)), clock_gettime(CLOCK_MONOTONIC, &now);
    NUMBER((now.tv_sec - before.tv_sec) * 1000000000LL + now.tv_nsec - before.tv_nsec >= 3000000);
    NUMBER(nanosleep(&(struct timespec){0, -1}, NULL)), NUMBER(clock_gettime(999, &now));
    NUMBER(timespec_get(&now, TIME_UTC)), NUMBER(gettimeofday(&day, NULL));
    NUMBER(day.tv_sec - now.tv_sec < 2), NUMBER(clock_getres(CLOCK_REALTIME, &now));
    NUMBER(getrusage(RUSAGE_SELF, &usage)), NUMBER(usage.ru_maxrss >= 0);
}
