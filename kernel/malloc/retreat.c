#include "kernel/malloc/retreat.h"

#include "hal/irq.h"
#include "hal/mem.h"
#include "heap/chunks/fast.h"
#include "heap/guarded/guarded.h"
#include "kernel/tasks/task.h"

static void note_end(const struct block *block, void *highest)
{
    if (block->state == BLOCK_ALLOCATED || block->state == BLOCK_DAMAGED)
        *(addr_t *)highest = block->extent.end;
}

/* A handler, or another scheduler's task, may have stopped a malloc half way. */
static bool is_alone(void)
{
    return !irq_active() && (tasks.scheduler || !task_current());
}

/* The quarantine is emptied only if that will make enough room. */
static bool retreat_to(addr_t end)
{
    struct guarded *guarded = as_guarded(default_manager);
    struct chunks *chunks =
        guarded ? &guarded->chunks : &CONTAINER_OF(default_manager, struct fast, manager)->chunks;
    if (!is_alone())
        return false;
    addr_t highest = chunks->first;
    default_manager->ops->walk(default_manager, note_end, &highest);
    if (highest + TAG_BYTES > end)
        return false;
    if (guarded) {
        bytes_t budget = guarded->quarantine.budget;
        guarded_set_budget(guarded, 0, NO_SITE);
        guarded_set_budget(guarded, budget, NO_SITE);
    }
    irq_state state = irq_lock();
    chunks_retreat(chunks, state);
    irq_unlock(state);
    return true;
}

void retreat_allow(void)
{
    if (default_manager->kind == MANAGER_GUARDED || default_manager->kind == MANAGER_FAST)
        mem_on_last_resort(retreat_to);
}
