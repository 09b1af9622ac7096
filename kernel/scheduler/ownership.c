#include "kernel/scheduler/ownership.h"

#include "hal/irq.h"
#include "heap/arena/arena.h"
#include "heap/shadow/shadow.h"
#include "kernel/libc/streams.h"
#include "kernel/malloc/allocation.h"
#include "kernel/malloc/observers.h"
#include "kernel/report/verdict.h"
#include "kernel/scheduler/deeds.h"
#include "kernel/scheduler/spawn.h"

/* A copy; all zeros if there is none. */
static struct deed look_up(addr_t start, bool removes)
{
    irq_state state = irq_lock();
    struct deed *deed = deeds_find(start), copy = deed ? *deed : (struct deed){0};
    if (deed && removes)
        deeds_remove(deed);
    irq_unlock(state);
    return copy;
}

static bool enter(struct deed deed)
{
    irq_state state = irq_lock();
    bool has_room = deeds_reserve();
    if (has_room && deed.start)
        deeds_add(deed);
    irq_unlock(state);
    return has_room;
}

static bool is_anothers(struct deed deed)
{
    return site_kind(deed.sent) != SITE_NONE && deed.owner != current;
}

/* ---- malloc and free */

/* libc's own buffers outlast any task. */
static bool is_for_task(const struct heap_call *call)
{
    return scheduler_is_in_task() && !site_is_in_runtime(call->site);
}

static void before_call(struct heap_call *call)
{
    struct deed old = look_up(call->old, false);
    if (is_anothers(old) && (!old.owner || !irq_active())) {
        finding_raise_at(FINDING_USE_AFTER_TRANSFER, ACTION_FREE, call->old, call->site);
        call->is_refused = true;
    } else if (call->old && !call->size) {
        (void)look_up(call->old, true);
    } else if (is_for_task(call) && heap_call_manager(call) == default_manager) {
        bytes_t kept = current->owned - (old.owner == current ? old.size : 0);
        bool fits = !current->limit || call->size <= current->limit - MIN(kept, current->limit);
        if (!fits && !call->manager)
            spawn_kill(CORDON_OUT_OF_MEMORY, call->site);
        call->is_refused = !fits || !enter((struct deed){0});
    }
}

/* An arena is owned whole, and has a limit of its own. */
static void after_call(const struct heap_call *call)
{
    struct deed old = look_up(call->old, true);
    const struct arena *arena = as_arena(call->manager);
    if (is_for_task(call) &&
        (call->manager == default_manager || (arena && address_of(arena->first) == call->start)))
        (void)enter((struct deed){call->start, call->size, current});
    else if (old.size && site_is_in_runtime(call->site)) /* libc has grown it for its owner */
        (void)enter((struct deed){call->start, call->size, old.owner});
}

void ownership_start(void)
{
    static struct observer observer = {before_call, after_call};
    deeds = (struct deeds){0};
    observers_add(&observer);
}

/* ---- A task's end */

static void dispose_of(addr_t start, site_t site)
{
    struct manager *manager = manager_of(start);
    struct arena *arena = manager == default_manager ? NULL : as_arena(manager);
    if (arena && address_of(arena->first) == start && !arena->released)
        arena_release(arena, site);
    else if (manager == default_manager)
        release(pointer_to(start), site);
}

static bool owns(addr_t start)
{
    return look_up(start, false).owner == current;
}

/* Streams come first, as closing one may use other blocks. */
void ownership_free_all(site_t site)
{
    files_close_each(owns, site);
    for (unsigned i = 0; i < deeds.capacity; i++)
        while (deeds.slots[i].start && deeds.slots[i].owner == current)
            dispose_of(look_up(deeds.slots[i].start, true).start, site);
}

void ownership_check_limit(site_t site)
{
    if (current->limit && current->owned > current->limit)
        spawn_kill(CORDON_OUT_OF_MEMORY, site);
}

void ownership_inherit(const struct cordon_task *ended)
{
    for (struct deed *deed = deeds.slots; deed < deeds.slots + deeds.capacity; deed++)
        if (deed->start && deed->owner == ended)
            deed->owner = current;
    current->owned += ended->owned;
}

/* ---- Transfers */

/* False for what is no live block, or is a collector's, which could move it. */
static bool size_of(addr_t start, bytes_t *size)
{
    struct manager *manager = is_shadowed(start) ? manager_of(start) : NULL;
    return manager && manager->kind != MANAGER_GC && manager->ops->size_of(manager, start, size);
}

bool ownership_give_up(addr_t start, site_t site)
{
    bytes_t size;
    bool is_block = size_of(start, &size);
    if (!is_block || is_anothers(look_up(start, false))) {
        bool is_freed = is_shadowed(start) && *shadow_of(start) == SHADOW_FREED;
        enum finding_kind kind = is_freed ? FINDING_USE_AFTER_FREE : FINDING_INVALID_FREE;
        finding_raise(&(struct finding){
            is_block ? FINDING_USE_AFTER_TRANSFER : kind, ACTION_OTHER, site, start,
            .culprit = start, .detail = is_block || is_freed ? "a send" : "a send of no block"});
        return false;
    }
    bytes_t counted = manager_of(start) == default_manager ? size : 0;
    if (!enter((struct deed){start, counted, NULL, task_site(site)}))
        verdict_refuse("the region has no room left to say who owns a block");
    shadow_poison(start, size, SHADOW_SENT);
    return true;
}

void ownership_take(addr_t start)
{
    struct deed deed = look_up(start, true);
    deed.owner = current;
    (void)enter(deed);
    bytes_t size;
    if (*shadow_of(start) == SHADOW_SENT && size_of(start, &size))
        shadow_open(start, size);
}

void ownership_explain(struct finding *finding)
{
    if (finding->kind == FINDING_USE_AFTER_TRANSFER)
        finding->sent = look_up(finding->block.start, false).sent;
}
