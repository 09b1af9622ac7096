/* atexit() and its kin. newlib-nano keeps 32 at most, and C++ needs one for each global object. */
#include <stdlib.h>

#include "hal/mem.h"
#include "kernel/ports/board/board.h"
#include "kernel/ports/runtime.h"

struct handler {
    void (*function)();
    void *argument;
    bool takes_status;
};

/* They are kept in pages of their own, so that the program's heap is as it left it. */
static struct page {
    struct page *older;
    struct handler handlers[(MEM_PAGE - sizeof(void *)) / sizeof(struct handler)];
} * newest;
static unsigned count; /* in the newest page */

static void forget(void)
{
    newest = NULL;
}

static int add(struct handler handler)
{
    static struct reset_hook hook = {.forget = forget};
    if (!newest || count == COUNT(newest->handlers)) {
        struct page *page = runtime_set_aside(sizeof *page);
        if (!page)
            return -1;
        *page = (struct page){newest};
        newest = page;
        count = 0;
        runtime_on_reset(&hook);
    }
    newest->handlers[count++] = handler;
    return 0;
}

PUBLIC int atexit(void (*function)(void))
{
    return add((struct handler){function, NULL, false});
}

PUBLIC int on_exit(void (*function)(int status, void *argument), void *argument)
{
    return add((struct handler){function, argument, true});
}

PUBLIC int __cxa_atexit(void (*function)(void *), void *argument, void *library)
{
    (void)library;
    return add((struct handler){function, argument, false});
}

void run_exit_handlers(int status)
{
    while (newest) {
        struct handler handler = newest->handlers[--count];
        if (!count) {
            newest = newest->older;
            count = COUNT(newest->handlers);
        }
        if (handler.takes_status)
            handler.function(status, handler.argument);
        else
            handler.function(handler.argument);
    }
}
