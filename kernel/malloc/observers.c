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

void observers_add_first(struct observer *observer)
{
    irq_state state = irq_lock();
    if (observers != observer) {
        observer->next = observers;
        observers = observer;
    }
    irq_unlock(state);
}

void observers_before(struct heap_call *call)
{
    for (const struct observer *observer = observers; observer && !call->is_refused;
         observer = observer->next)
        if (observer->before)
            observer->before(call);
}

void observers_after(const struct heap_call *call)
{
    for (const struct observer *observer = observers; observer; observer = observer->next)
        if (observer->after)
            observer->after(call);
}
