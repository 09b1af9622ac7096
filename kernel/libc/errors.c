/* Error messages in a desktop's words, where newlib has others. */
#include <errno.h>
#include <string.h>

#include "kernel/libc/checks.h"
#include "kernel/libc/print.h"

const char *error_text(int error)
{
    static const struct {
        int error;
        const char *text;
    } texts[] = {
        {EPERM, "Operation not permitted"},
        {EIO, "Input/output error"},
        {EBADF, "Bad file descriptor"},
        {EAGAIN, "Resource temporarily unavailable"},
        {ENOMEM, "Cannot allocate memory"},
        {EDOM, "Numerical argument out of domain"},
        {ERANGE, "Numerical result out of range"},
        {ENAMETOOLONG, "File name too long"},
        {ELOOP, "Too many levels of symbolic links"},
    };
    for (size_t i = 0; i < COUNT(texts); i++)
        if (texts[i].error == error)
            return texts[i].text;
    return strerror(error);
}

WRAPPER(const char *, strerror, int error)
{
    return error_text(error);
}
