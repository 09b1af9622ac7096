#include "kernel/scheduler/safepoints.h"

#include "heap/objects/gc.h"
#include "kernel/api/scope.h"
#include "kernel/scheduler/ownership.h"

static bool is_awaited(void)
{
    EACH_TASK (task)
        if (task->awaits_safepoints)
            return true;
    return false;
}

void safepoints_before_object(bytes_t size, bytes_t in_use, site_t site)
{
    current->uses_collector = true;
    ownership_check_limit(size, site);
    scheduler_set_collected(current, MIN(current->collected, in_use) + size);
    if (is_awaited())
        scheduler_give_way();
}

/* A task that only reads objects has made no call that would tell. */
static bool has_objects(const struct cordon_task *task)
{
    const struct cordon_scope *root = scopes.roots;
    while (root &&
           !(root->task == task->port && root->serial && gc_is_object(*(addr_t *)root->subject)))
        root = root->next;
    return root || task->uses_collector;
}

static bool all_are_safe(void)
{
    EACH_TASK (task)
        if (task != current && task->was_interrupted && has_objects(task))
            return false;
    return true;
}

void safepoints_await(void)
{
    current->awaits_safepoints = true;
    while (!all_are_safe())
        scheduler_give_way();
    current->awaits_safepoints = false;
}
