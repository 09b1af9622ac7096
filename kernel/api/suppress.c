/* Silencing known findings on the target. */
#include "kernel/include/cordon.h"
#include "kernel/malloc/observers.h"
#include "kernel/ports/port.h"
#include "kernel/report/verdict.h"
#include "kernel/tasks/task.h"

/* A block without a site is never a leak. */
static void drop_site(struct heap_call *call)
{
    if (call->size && verdict_is_silenced())
        call->site = NO_SITE;
}

static uint8_t *depth(void)
{
    struct task *task = task_running();
    return task ? &task->silenced : &verdict.silenced;
}

PUBLIC void cordon_suppress_begin(void)
{
    static struct observer observer = {drop_site};
    port_ensure_started();
    observers_add(&observer);
    ++*depth();
}

PUBLIC unsigned cordon_suppress_end(void)
{
    *depth() -= *depth() > 0;
    return verdict.suppressed;
}
