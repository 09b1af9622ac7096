/* What newlib asks of the system. A program may define any of these itself.
 * `_sbrk` is left out on purpose: without it, newlib's own allocator cannot be linked. */
#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kernel/board/board.h"
#include "kernel/report/report.h"
#include "kernel/verdict.h"

#define SYSCALL PUBLIC WEAK

static int fail(int error)
{
    errno = error;
    return -1;
}

static bool is_standard(int file)
{
    return file >= STDIN_FILENO && file <= STDERR_FILENO;
}

SYSCALL int _write(int file, const char *bytes, int count)
{
    if (file != STDOUT_FILENO && file != STDERR_FILENO)
        return fail(EBADF);
    console_write(file == STDOUT_FILENO ? CHANNEL_OUT : CHANNEL_ERR, bytes, (size_t)count);
    return count;
}

/* A plain terminal ends a line with CR, and the input with Ctrl-D. */
static int read_from_terminal(void)
{
    static bool after_return;
    int byte = system_wait_for_byte();
    if (byte == '\n' && after_return)
        byte = system_wait_for_byte();
    after_return = byte == '\r';
    if (byte == 'D' - '@')
        return CONSOLE_END;
    return after_return ? '\n' : byte;
}

SYSCALL int _read(int file, char *bytes, int count)
{
    if (file != STDIN_FILENO)
        return fail(EBADF);
    int done = 0;
    while (done < count && (done == 0 || console_has_more())) {
        int byte =
            console.framed ? console_read(system_wait_for_byte, INPUT_DATA) : read_from_terminal();
        if (byte == CONSOLE_END)
            break;
        if (byte == IO_OVERRUN)
            verdict_refuse("input was lost on the serial line");
        if (byte >= 0)
            bytes[done++] = (char)byte;
    }
    return done;
}

static int refuse_file(void)
{
    static bool noted;
    if (!noted) {
        noted = true;
        report_begin();
        report("note: there is no file system, so no file can be opened; use standard input\n");
        report_end(false);
    }
    return fail(ENOENT);
}

/* Each fails whatever its arguments are. */
#define NO_FILE(name) SYSCALL int name(void) __attribute__((alias("refuse_file")));
NO_FILE(_open)
NO_FILE(_stat)
NO_FILE(_link)
NO_FILE(_unlink)

SYSCALL int _close(int file)
{
    return is_standard(file) ? 0 : fail(EBADF);
}

SYSCALL int _lseek(int file, int offset, int whence)
{
    (void)offset, (void)whence;
    return fail(is_standard(file) ? ESPIPE : EBADF);
}

SYSCALL int _fstat(int file, struct stat *status)
{
    *status = (struct stat){.st_mode = S_IFCHR};
    return is_standard(file) ? 0 : fail(EBADF);
}

SYSCALL int _isatty(int file)
{
    return is_standard(file) && !console.scripted;
}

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
