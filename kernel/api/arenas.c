/* Arenas and their scopes, for a program. */
#include <errno.h>

#include "hal/emulator.h"
#include "hal/irq.h"
#include "heap/arena/arena.h"
#include "heap/shadow/check_access.h"
#include "kernel/api/managers.h"
#include "kernel/api/scope.h"
#include "kernel/malloc/observers.h"
#include "kernel/malloc/retreat.h"
#include "kernel/ports/runtime.h"
#include "kernel/report/verdict.h"

static struct arena *arena_of(const void *memory)
{
    struct manager *manager = manager_named_by(memory);
    return manager == default_manager ? NULL : as_arena(manager);
}

/* A buffer may be used again while it is still poisoned by an arena that was released. */
__attribute__((noinline)) static bool may_use_buffer(void *buffer, size_t size, site_t site)
{
    emulator_ignore(); /* it is not a new block, and keeps what it holds */
    const struct arena *earlier = arena_of(pointer_to(round_up(address_of(buffer), GRANULE)));
    if (earlier && earlier->released && !earlier->mapped)
        span_destroy(earlier->first, SHADOW_OPEN);
    return check_access_at(address_of(buffer), size, ACTION_WRITE, site);
}

void *arenas_create(void *buffer, size_t size, site_t site)
{
    static struct reset_hook hook = {.forget = arena_forget_retired};
    port_ensure_started();
    runtime_on_reset(&hook);
    if (site_kind(site) == SITE_CODE) /* the monitor's heap is left as its user has made it */
        retreat_allow();
    struct arena *arena = NULL;
    if (!buffer)
        arena = arena_create(size);
    else if (may_use_buffer(buffer, size, site))
        arena = arena_over((struct range){address_of(buffer), address_of(buffer) + size});
    if (!arena)
        errno = ENOMEM;
    return arena ? arena->first : NULL;
}

static void release_whole(struct arena *arena, site_t site)
{
    struct heap_call call = {&arena->manager, address_of(arena->first), 0, 0, site};
    observers_before(&call);
    if (!call.is_refused)
        arena_release(arena, site);
}

void arenas_end(const void *memory, bool release, site_t site)
{
    struct arena *arena = arena_of(memory);
    addr_t address = address_of(memory);
    if (arena ? arena->released
              : shadow_marks(round_down(address, GRANULE) + GRANULE, SHADOW_FREED))
        finding_raise_at(FINDING_DOUBLE_FREE, ACTION_FREE, address, site);
    else if (!arena || (release && scope_is_open_over(arena)))
        finding_raise(&(struct finding){FINDING_INVALID_FREE, ACTION_OTHER, site, address,
                                        .culprit = address,
                                        .detail = arena ? "release of an open scope's arena"
                                                        : "release of what is not an arena"});
    else if (release)
        release_whole(arena, site);
    else if (!tasks.scheduler || tasks.scheduler->may_use_arena(&arena->manager, site))
        arena_reset(arena, site);
}

static void *announce(struct span *first, site_t site)
{
    if (first && as_arena(first->owner)->mapped)
        observers_after(&(struct heap_call){first->owner, 0, address_of(first), 0, site});
    return first;
}

PUBLIC void *cordon_arena(size_t limit)
{
    return announce(arenas_create(NULL, limit, CALLER), CALLER);
}

PUBLIC void *cordon_arena_over(void *buffer, size_t size)
{
    return buffer ? arenas_create(buffer, size, CALLER) : NULL;
}

PUBLIC void cordon_reset(const void *memory)
{
    arenas_end(memory, false, CALLER);
}

PUBLIC void cordon_release(const void *memory)
{
    arenas_end(memory, true, CALLER);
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
static const struct manager no_room = {&no_room_ops, MANAGER_ARENA};

static struct manager *innermost_scope(void)
{
    if (irq_active())
        return NULL;
    const void *task = task_current();
    irq_state state = irq_lock();
    const struct cordon_scope *scope = scopes.arenas;
    while (scope && scope->task != task)
        scope = scope->next;
    struct manager *manager = scope ? scope->subject : NULL;
    irq_unlock(state);
    return manager;
}

/* libc's own buffers outlast any scope. */
static void choose_manager(struct heap_call *call)
{
    if (scopes.arenas && !call->manager && !call->old && !site_is_in_runtime(call->site))
        call->manager = innermost_scope();
}

static void end_scope(struct cordon_scope *scope, site_t site)
{
    if (scope->subject != &no_room)
        release_whole(scope->subject, site);
}

void arenas_enter_scope(struct cordon_scope *scope, void *arena)
{
    if (irq_active())
        verdict_refuse("an interrupt handler cannot open an arena scope");
    if (task_current() == TASK_UNKNOWN)
        verdict_refuse("an arena scope under a scheduler needs cordon_current_task(), "
                       "or it would capture other tasks' allocations");
    scope->subject = arena ? ((struct span *)arena)->owner : (void *)&no_room;
    static const struct cordon_scope_kind kind = {end_scope};
    static struct observer observer = {choose_manager};
    scope->kind = &kind;
    observers_add_first(&observer);
    scope_enter(scope, &scopes.arenas);
}

PUBLIC void cordon_scope_enter(struct cordon_scope *scope, void *buffer, size_t size)
{
    arenas_enter_scope(scope, announce(arenas_create(buffer, size, CALLER), CALLER));
}
