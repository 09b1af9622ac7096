#include "kernel/malloc/observers.h"

#include "hal/irq.h"
#include "kernel/ports/port.h"

/* Firmware may allocate before its constructors have run, so the first call starts the heap. */
static void start_heap(struct heap_call *call)
{
    (void)call;
    port_ensure_started();
}

static struct observer starter = {start_heap};
struct observer *observers = &starter;

void observers_add(struct observer *observer)
{
    irq_state state = irq_lock();
    struct observer **link = &observers;
    while (*link && *link != observer)
        link = &(*link)->next;
    if (!*link) {
        observer->next = NULL;
        *link = observer;
    }
    irq_unlock(state);
}

struct manager *observers_before(struct manager *manager, addr_t old, bytes_t size, site_t site)
{
    struct heap_call call = {manager, old, 0, size, site};
    for (const struct observer *observer = observers; observer; observer = observer->next)
        if (observer->before)
            observer->before(&call);
    return call.manager;
}

void observers_after(const struct heap_call *call)
{
    for (const struct observer *observer = observers; observer; observer = observer->next)
        if (observer->after)
            observer->after(call);
}
