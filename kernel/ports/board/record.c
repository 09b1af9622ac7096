/* Tells the `cordon` command of each call on the default heap, for it to write a trace. */
#include "hal/irq.h"
#include "kernel/console/console.h"
#include "kernel/malloc/observers.h"
#include "kernel/ports/board/board.h"

static void record(const struct heap_call *call)
{
    struct manager *manager = heap_call_manager(call);
    if (manager != default_manager)
        return;
    irq_state state = irq_lock();
    console_print(CHANNEL_RECORD, "%x %x %x\n", call->old, call->start, call->size);
    irq_unlock(state);
}

/* A free is told beforehand: afterwards, an interrupt handler may already have the address again.
 */
static void record_free(struct heap_call *call)
{
    if (call->old && !call->size)
        record(call);
}

void record_start(void)
{
    static struct observer observer = {record_free, record};
    observers_add(&observer);
}
