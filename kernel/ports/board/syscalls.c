/* What newlib asks of the system, files and time aside. A program may define any of these itself.
 * `_sbrk` is left out on purpose: without it, newlib's own allocator cannot be linked. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "kernel/ports/board/board.h"
#include "kernel/report/report.h"
#include "kernel/report/verdict.h"

#define SYSCALL PUBLIC WEAK

static int fail(int error)
{
    errno = error;
    return -1;
}

/* It seeds C++'s random_device. A run repeats exactly, so this does too. */
SYSCALL int getentropy(void *bytes, size_t size)
{
    static unsigned state;
    for (uint8_t *at = bytes; size; size--)
        *at++ = (uint8_t)((state = state * 1664525 + 1013904223) >> 24);
    return 0;
}

SYSCALL int _getentropy(void *bytes, size_t size) __attribute__((alias("getentropy")));

SYSCALL int _getpid(void)
{
    return 1;
}

/* abort() and a failed assert() end here, with the status that a shell would give. */
SYSCALL int _kill(int process, int signal)
{
    if (process != _getpid() || signal == 0)
        return signal ? fail(ESRCH) : 0;
    struct backtrace backtrace;
    backtrace_of_call(&backtrace, CALLER);
    report_begin();
    report(signal == SIGABRT ? "note: the program aborted\n" : "note: signal %d\n", signal);
    report_backtrace("stopped", &backtrace);
    report_end(true);
    _exit(128 + signal);
}

PUBLIC void _exit(int status)
{
    verdict_end(status & 0xFF);
}
