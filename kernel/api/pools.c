/* The public functions for a program's own pools. */
#include "heap/pools/pools.h"

#include "hal/mem.h"
#include "heap/shadow/codes.h"
#include "kernel/include/cordon.h"
#include "kernel/malloc/observers.h"
#include "kernel/ports/runtime.h"
#include "kernel/report/verdict.h"
#include "kernel/tasks/task.h"

/* A pool in a block ends with that block. */
static void drop_with_block(struct heap_call *call)
{
    struct manager *manager = heap_call_manager(call);
    bytes_t size;
    if (call->old && manager->ops->size_of(manager, call->old, &size))
        pools_drop((struct range){call->old, call->old + size});
}

static void start(void)
{
    static struct reset_hook hook = {.forget = pools_forget};
    port_ensure_started();
    runtime_on_reset(&hook);
}

PUBLIC void cordon_pool(void *memory, size_t size)
{
    static struct observer observer = {drop_with_block};
    addr_t address = address_of(memory);
    start();
    if (range_holds(mem_region(), address) || annex_of(address - GRANULE))
        observers_add(&observer);
    pools_add((struct range){address, address + size});
}

PUBLIC void cordon_pool_take(void *object, size_t size)
{
    start();
    if (object && !pools_take(address_of(object), MAX(size, 1), task_site(CALLER)))
        verdict_refuse("the region is too small: each object of a pool takes 16 bytes of it");
}

PUBLIC void cordon_pool_give(void *object)
{
    start();
    if (object)
        pools_give(address_of(object), task_site(CALLER));
}
