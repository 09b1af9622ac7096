#include "kernel/scheduler/disposal.h"

#include "heap/arena/arena.h"
#include "heap/objects/refcount.h"
#include "kernel/libc/streams.h"
#include "kernel/malloc/allocation.h"
#include "kernel/scheduler/deeds.h"

static bool owns(addr_t start)
{
    return deeds_look_up(start).owner == current;
}

/* What a sweep adds to the count of another's object, by whether any slot held it. */
enum {
    HOLD_ON_NEW = 1 << 30,
    HOLD_ON_HELD = 1 << 29,
};

static void hold(const struct block *block, void *unused)
{
    (void)unused;
    if (block->state == BLOCK_ALLOCATED && !owns(block->start))
        COUNT_OF(block->start) += COUNT_OF(block->start) ? HOLD_ON_HELD : HOLD_ON_NEW;
}

static void let_go(const struct block *block, void *site)
{
    if (block->state != BLOCK_ALLOCATED)
        return;
    bool has_lost_all_slots = COUNT_OF(block->start) == HOLD_ON_HELD;
    COUNT_OF(block->start) &= HOLD_ON_HELD - 1;
    struct manager *manager = has_lost_all_slots ? manager_of(block->start) : NULL;
    if (manager)
        manager->ops->free(manager, block->start, *(site_t *)site);
}

/* Frees the task's counted objects that nothing else reaches, cycles too. Others' are held
 * meanwhile, as one that has just been made is reached by nothing yet. */
static void sweep_counted(struct manager *manager, site_t site)
{
    manager->ops->walk(manager, hold, NULL);
    (void)manager->ops->collect(manager, site);
    manager->ops->walk(manager, let_go, &site);
}

static void dispose_of(struct deed deed, site_t site)
{
    if (deed.kind == DEED_ARENA)
        arena_release(as_arena(pointer_to(deed.key)), site);
    else if (deed.kind == DEED_BLOCK || (deed.kind == DEED_COUNTED && !COUNT_OF(deed.key)))
        release(pointer_to(deed.key), site);
}

void disposal_of_one(addr_t start, site_t site)
{
    dispose_of(deeds_take(deeds_key(manager_of(start), start)), site);
}

/* Streams come first, as closing one may use other blocks. */
void disposal_of_all(site_t site)
{
    files_close_each(owns, site);
    for (unsigned i = 0; i < deeds.capacity; i++) {
        struct deed deed = deeds.slots[i];
        if (deed.key && deed.owner == current && deed.kind == DEED_COUNTED) {
            sweep_counted(manager_of(deed.key), site);
            break;
        }
    }
    for (unsigned count = 0; count != deeds.count;) { /* a deed may move behind the search */
        count = deeds.count;
        for (unsigned i = 0; i < deeds.capacity; i++)
            while (deeds.slots[i].key && deeds.slots[i].owner == current)
                dispose_of(deeds_take(deeds.slots[i].key), site);
    }
    current->owned = current->collected = 0;
}
