#include "kernel/api/scope.h"

#include "hal/irq.h"
#include "heap/objects/typed.h"
#include "kernel/libc/jump.h"
#include "kernel/ports/runtime.h"
#include "kernel/report/verdict.h"

_Static_assert(offsetof(struct cordon_scope, next) == offsetof(struct root, next) &&
                   offsetof(struct cordon_scope, subject) == offsetof(struct root, slot),
               "a scope's record serves as a root");

struct scopes scopes;

static void forget(void)
{
    scopes = (struct scopes){0};
}

static unsigned mark_scopes(void)
{
    return scopes.serial;
}

static void unwind_scopes(unsigned mark, site_t site);

void scope_enter(struct cordon_scope *scope, struct cordon_scope **list)
{
    static struct reset_hook hook = {.forget = forget};
    static const struct jump_hook on_jump = {mark_scopes, unwind_scopes};
    jump_hook = &on_jump;
    scope->task = task_current();
    irq_state state = irq_lock();
    runtime_on_reset(&hook);
    scope->serial = ++scopes.serial;
    scope->next = *list;
    *list = scope;
    irq_unlock(state);
}

static bool unlink_from(struct cordon_scope **link, const struct cordon_scope *scope)
{
    irq_state state = irq_lock();
    while (*link && *link != scope)
        link = &(*link)->next;
    bool found = *link;
    if (found)
        *link = scope->next;
    irq_unlock(state);
    return found;
}

/* A record that a goto has jumped past was never entered, and holds nothing of use. */
void scope_leave(struct cordon_scope *scope, site_t site)
{
    if (unlink_from(&scopes.arenas, scope) || unlink_from(&scopes.roots, scope))
        scope->kind->end(scope, site);
}

bool scope_is_open_over(const void *arena)
{
    irq_state state = irq_lock();
    const struct cordon_scope *scope = scopes.arenas;
    while (scope && scope->subject != arena)
        scope = scope->next;
    irq_unlock(state);
    return scope;
}

PUBLIC void cordon_scope_leave(struct cordon_scope *scope)
{
    scope_leave(scope, CALLER);
}

static struct cordon_scope *newest_since(struct cordon_scope **list, unsigned mark)
{
    const void *task = task_current();
    irq_state state = irq_lock();
    struct cordon_scope *scope = *list;
    while (scope && (scope->task != task || !scope->serial || (int)(scope->serial - mark) <= 0))
        scope = scope->next;
    irq_unlock(state);
    return scope;
}

static void unwind_scopes(unsigned mark, site_t site)
{
    for (struct cordon_scope *scope; (scope = newest_since(&scopes.roots, mark)) ||
                                     (scope = newest_since(&scopes.arenas, mark));)
        scope_leave(scope, site);
}

static void end_root(struct cordon_scope *scope, site_t site)
{
    if (scopes.release_root)
        scopes.release_root(scope->subject, site);
}

PUBLIC void cordon_root_enter(struct cordon_scope *scope, void *variable)
{
    scope->subject = variable;
    static const struct cordon_scope_kind root = {end_root};
    scope->kind = &root;
    scope_enter(scope, &scopes.roots);
}

PUBLIC void cordon_global_root_enter(struct cordon_scope *scope, void *variable)
{
    if (!scope->subject)
        cordon_root_enter(scope, variable);
    else if (scope->subject != variable)
        verdict_refuse("each CORDON_GLOBAL_ROOT serves one variable, but one was given a second");
    scope->serial = 0; /* no longjmp() ends it */
}
