/* Arenas and their scopes, for a program. */
#include <errno.h>

#include "hal/irq.h"
#include "heap/arena.h"
#include "heap/check_access.h"
#include "kernel/allocation.h"
#include "kernel/managers/regions.h"
#include "kernel/managers/scope.h"
#include "kernel/runtime.h"
#include "kernel/verdict.h"

static struct arena *arena_of(const void *region)
{
    struct manager *manager = region_manager(region);
    return manager->ops == &arena_ops && manager != default_manager ? (struct arena *)manager
                                                                    : NULL;
}

/* A buffer may be used again while it is still poisoned by an arena that was released. */
static bool may_use_buffer(void *buffer, size_t size, site_t site)
{
    const struct arena *earlier = arena_of(pointer_to(round_up(address_of(buffer), GRANULE)));
    if (earlier && earlier->released && !earlier->mapped)
        span_destroy(earlier->first, SHADOW_OPEN);
    return check_access_at(address_of(buffer), size, ACTION_WRITE, site);
}

void *region_new_arena(void *buffer, size_t size, site_t site)
{
    static struct reset_hook hook = {.forget = arena_forget_retired};
    runtime_ensure_started();
    runtime_on_reset(&hook);
    struct arena *arena = NULL;
    if (!buffer)
        arena = arena_create(size);
    else if (may_use_buffer(buffer, size, site))
        arena = arena_over((struct range){address_of(buffer), address_of(buffer) + size});
    if (!default_manager->ops->guards)
        allocation_detour(DETOUR_MIXED, true);
    if (!arena)
        errno = ENOMEM;
    return arena ? arena->first : NULL;
}

static bool is_in_scope(const struct arena *arena)
{
    irq_state state = irq_lock();
    const struct cordon_scope *scope = scopes.arenas;
    while (scope && scope->subject != arena)
        scope = scope->next;
    irq_unlock(state);
    return scope;
}

void region_end_arena(const void *region, bool release, site_t site)
{
    struct arena *arena = arena_of(region);
    addr_t address = address_of(region);
    if (arena ? arena->released
              : shadow_marks(round_down(address, GRANULE) + GRANULE, SHADOW_FREED))
        finding_raise_at(FINDING_DOUBLE_FREE, ACTION_FREE, address, site);
    else if (!arena || (release && is_in_scope(arena)))
        finding_raise(&(struct finding){FINDING_INVALID_FREE, ACTION_OTHER, site, address,
                                        .culprit = address,
                                        .detail = arena ? "release of an open scope's arena"
                                                        : "release of what is not an arena"});
    else
        (release ? arena_release : arena_reset)(arena, site);
}

PUBLIC void *cordon_arena(size_t limit)
{
    return region_new_arena(NULL, limit, CALLER);
}

PUBLIC void *cordon_arena_over(void *buffer, size_t size)
{
    return buffer ? region_new_arena(buffer, size, CALLER) : NULL;
}

PUBLIC void cordon_reset(const void *region)
{
    region_end_arena(region, false, CALLER);
}

PUBLIC void cordon_release(const void *region)
{
    region_end_arena(region, true, CALLER);
}

PUBLIC void cordon_reclaim(void *buffer, size_t size)
{
    (void)may_use_buffer(buffer, size, CALLER);
}

/* Stands in for the arena of a scope that had no room for one, so that malloc() gives NULL. */
static addr_t allocate_nothing(struct manager *self, bytes_t size, bytes_t align, site_t site)
{
    (void)self, (void)size, (void)align, (void)site;
    return 0;
}
static const struct manager_ops no_room_ops = {.name = "arena", .alloc = allocate_nothing};
static const struct manager no_room = {&no_room_ops};

static struct manager *innermost_scope(void)
{
    if (irq_active())
        return NULL;
    const void *task = scope_task();
    irq_state state = irq_lock();
    const struct cordon_scope *scope = scopes.arenas;
    while (scope && scope->task != task)
        scope = scope->next;
    struct manager *manager = scope ? scope->subject : NULL;
    irq_unlock(state);
    return manager;
}

static void update_detour(void)
{
    irq_state state = irq_lock();
    allocation.scoped = innermost_scope;
    allocation_detour(DETOUR_SCOPE, scopes.arenas);
    irq_unlock(state);
}

static void end_scope(struct cordon_scope *scope, site_t site)
{
    update_detour();
    if (scope->subject != &no_room)
        arena_release(scope->subject, site);
}

void region_enter_scope(struct cordon_scope *scope, void *arena)
{
    if (irq_active())
        verdict_refuse("an interrupt handler cannot open an arena scope");
    if (scope_task() == TASK_UNKNOWN)
        verdict_refuse("an arena scope under a scheduler needs cordon_current_task(), "
                       "or it would capture other tasks' allocations");
    scope->subject = arena ? ((struct span *)arena)->owner : (void *)&no_room;
    scope->end = end_scope;
    scope_enter(scope, &scopes.arenas);
    update_detour();
}

PUBLIC void cordon_scope_enter(struct cordon_scope *scope, void *buffer, size_t size)
{
    region_enter_scope(scope, region_new_arena(buffer, size, CALLER));
}
