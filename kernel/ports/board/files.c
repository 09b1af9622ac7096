/* Descriptors 0 to 2 are the console. The others, and every path, are the host's.
 * A program may define any of these itself. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kernel/console/console.h"
#include "kernel/libc/checks.h"
#include "kernel/ports/board/board.h"
#include "kernel/ports/board/host.h"
#include "kernel/report/verdict.h"

#define SYSCALL    PUBLIC WEAK
#define PATH(path) (libc_length(path, CALLER), (path))

static int fail(int error)
{
    errno = error;
    return -1;
}

static bool is_console(int file)
{
    return file >= STDIN_FILENO && file <= STDERR_FILENO;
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

static int read_console(char *bytes, int count)
{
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
        done += (int)console_read_mail(bytes + done, (size_t)(count - done));
    }
    return done;
}

SYSCALL int _read(int file, char *bytes, int count)
{
    if (!is_console(file))
        return host_receive("read", file, NULL, bytes, (bytes_t)count);
    return file == STDIN_FILENO ? read_console(bytes, count) : fail(EBADF);
}

SYSCALL int _write(int file, const char *bytes, int count)
{
    if (!is_console(file))
        return host_send(file, bytes, (bytes_t)count);
    if (file == STDIN_FILENO)
        return fail(EBADF);
    emulator_ask(EMULATOR_CHECK_OUTPUT, bytes, (bytes_t)count);
    console_write(file == STDOUT_FILENO ? CHANNEL_OUT : CHANNEL_ERR, bytes, (size_t)count);
    return count;
}

SYSCALL int _open(const char *path, int flags, int mode)
{
    return host_call_on_paths("open", PATH(path), NULL, flags, flags & O_CREAT ? mode : 0);
}

SYSCALL int creat(const char *path, mode_t mode)
{
    return _open(PATH(path), O_WRONLY | O_CREAT | O_TRUNC, (int)mode);
}

SYSCALL int _close(int file)
{
    return is_console(file) ? 0 : host_call("close", file, 0, 0);
}

SYSCALL int _lseek(int file, int offset, int whence)
{
    return is_console(file) ? fail(ESPIPE) : host_call("seek", file, offset, whence);
}

SYSCALL int ftruncate(int file, off_t size)
{
    return is_console(file) ? fail(EINVAL) : host_call("truncate", file, size, 0);
}

/* The host has each write as soon as it is made. */
SYSCALL int fsync(int file)
{
    return _lseek(file, 0, SEEK_CUR) < 0 ? -1 : 0;
}

SYSCALL int _isatty(int file)
{
    return is_console(file) && !console.scripted;
}

static int describe(const char *verb, int file, const char *path, struct stat *status, site_t site)
{
    struct {
        unsigned mode, size, changed, links, inode;
    } facts = {S_IFCHR};
    if (!is_console(file) && host_receive(verb, file, path, &facts, sizeof facts) < 0)
        return -1;
    if (WRITES_ONE(status))
        *status = (struct stat){.st_mode = facts.mode,
                                .st_size = (off_t)facts.size,
                                .st_mtime = facts.changed,
                                .st_nlink = (nlink_t)facts.links,
                                .st_ino = (ino_t)facts.inode,
                                .st_blksize = BUFSIZ};
    return 0;
}

SYSCALL int _fstat(int file, struct stat *status)
{
    return describe("fstat", file, NULL, status, CALLER);
}

SYSCALL int _stat(const char *path, struct stat *status)
{
    return describe("stat", -1, PATH(path), status, CALLER);
}

SYSCALL int lstat(const char *path, struct stat *status)
{
    return describe("lstat", -1, PATH(path), status, CALLER);
}

SYSCALL int _unlink(const char *path)
{
    return host_call_on_paths("unlink", PATH(path), NULL, 0, 0);
}

SYSCALL int _link(const char *path, const char *new_path)
{
    (void)path, (void)new_path;
    return fail(EPERM);
}

SYSCALL int _mkdir(const char *path, mode_t mode)
{
    return host_call_on_paths("mkdir", PATH(path), NULL, (int)mode, 0);
}

SYSCALL int mkdir(const char *path, mode_t mode) __attribute__((alias("_mkdir")));

SYSCALL int rmdir(const char *path)
{
    return host_call_on_paths("rmdir", PATH(path), NULL, 0, 0);
}

/* newlib's own would neither replace a file, nor remove a folder, nor stay out of /tmp. */

SYSCALL int rename(const char *path, const char *new_path)
{
    return host_call_on_paths("rename", PATH(new_path), PATH(path), 0, 0);
}

SYSCALL int remove(const char *path)
{
    int before = errno, result = _unlink(PATH(path));
    if (result == 0 || errno != EISDIR)
        return result;
    errno = before;
    return rmdir(path);
}

SYSCALL char *tmpnam(char *name)
{
    static unsigned count;
    char text[sizeof "tmp-4294967295"];
    do
        (void)utoa(count++, stpcpy(text, "tmp-"), 10);
    while (console.has_files && access(text, F_OK) == 0);
    name = name ? name : _REENT->_emergency;
    return libc_writes(name, strlen(text) + 1, CALLER) ? memcpy(name, text, strlen(text) + 1)
                                                       : NULL;
}

SYSCALL FILE *tmpfile(void)
{
    int file = host_call_on_paths("tmpfile", ".", NULL, 0, 0);
    FILE *stream = file < 0 ? NULL : fdopen(file, "w+");
    if (file >= 0 && !stream)
        (void)_close(file);
    return stream;
}
