/* Each FILE that a program opens is a heap block, which fclose() frees. A use of it after that is
 * then a use after free, and newlib does not hand it out again at once. This is for boards, as
 * firmware may link the full newlib, whose structures differ. */
#include <errno.h>
#include <stdio.h>

#include "hal/irq.h"
#include "kernel/libc/checks.h"
#include "kernel/malloc/allocation.h"
#include "kernel/ports/port.h"
#include "kernel/report/backtrace.h"

/* newlib finds every stream through a list, which starts with the standard ones. */
#if __NEWLIB__ * 100 + __NEWLIB_MINOR__ >= 403
#define FIRST_LINK (&__sglue)
#else
#define FIRST_LINK (&_GLOBAL_REENT->__sglue)
#endif

struct file {
    FILE stream; /* NOLINT(cert-fio38-c,misc-non-copyable-objects): it is made here */
    struct _glue link;
};

FILE *__sfp(struct _reent *state);

static site_t programs_site(site_t site)
{
    struct backtrace backtrace;
    backtrace_of_call(&backtrace, site);
    return backtrace.count ? backtrace.frames[0] : site;
}

/* Frees `stream` if it is one of ours that is closed, or that failed to open. */
static void free_unused(const FILE *stream, site_t site)
{
    irq_state state = irq_lock();
    struct _glue *before = FIRST_LINK;
    while (before->_next && before->_next->_iobs != stream)
        before = before->_next;
    struct _glue *link = before->_next;
    bool is_unused = link && &((struct file *)link->_iobs)->link == link && !link->_iobs->_flags;
    if (is_unused)
        before->_next = link->_next;
    irq_unlock(state);
    if (is_unused)
        release(link->_iobs, site);
}

/* Every function that opens a stream asks this for a FILE, and it takes the first unused one. */
WRAPPER(FILE *, __sfp, struct _reent *reent)
{
    if (!port_owns_console())
        return __sfp(reent);
    if (FIRST_LINK->_next)
        free_unused(FIRST_LINK->_next->_iobs, NO_SITE);
    struct file *file =
        allocate_from(default_manager, sizeof *file, MIN_ALIGN, programs_site(CALLER));
    if (!file)
        return NULL;
    irq_state state = irq_lock();
    *file = (struct file){.link = {FIRST_LINK->_next, 1, &file->stream}};
    FIRST_LINK->_next = &file->link;
    FILE *stream = __sfp(reent);
    irq_unlock(state);
    return stream;
}

void files_close_each(bool (*is_chosen)(addr_t stream), site_t site)
{
    for (const struct _glue *link = FIRST_LINK, *next; link; link = next) {
        next = link->_next;
        if (is_chosen(address_of(link->_iobs))) {
            (void)fclose(link->_iobs);
            free_unused(link->_iobs, site);
        }
    }
}

WRAPPER(int, fclose, FILE *stream)
{
    const site_t site = CALLER;
    if (is_shadowed(address_of(stream)) && *shadow_of(address_of(stream)) == SHADOW_FREED) {
        release(stream, site); /* which raises the finding */
        return EOF;
    }
    int result = STREAM(stream) ? fclose(stream) : EOF;
    if (port_owns_console())
        free_unused(stream, site);
    return result;
}
