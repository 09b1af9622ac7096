#include <string.h>

#include "heap/arena/arena.h"
#include "heap/chunks/fast.h"
#include "heap/guarded/guarded.h"
#include "heap/textbook/textbook.h"
#include "kernel/ports/settings.h"
#include "monitor/replay/subject.h"

static struct manager *manager;

static void *allocate(size_t size)
{
    return pointer_to(manager->ops->alloc(manager, size, MIN_ALIGN, CALLER));
}

static void *reallocate(void *pointer, size_t size)
{
    if (!pointer)
        return allocate(size);
    return pointer_to(manager_realloc(manager, address_of(pointer), size, CALLER, &(bool){0}));
}

static void release(void *pointer)
{
    if (pointer)
        manager->ops->free(manager, address_of(pointer), CALLER);
}

static bool check(void)
{
    return manager->ops->check(manager, CALLER);
}

static addr_t top(void)
{
    return round_up(manager->ops->bounds(manager).bump, MIN_ALIGN);
}

static struct manager *start(const char *name, struct range space)
{
    static union {
        struct guarded guarded;
        struct fast fast;
        struct textbook textbook;
    } heap;
    if (strcmp(name, "arena") == 0) {
        struct arena *arena = arena_over(space);
        return arena ? &arena->manager : NULL;
    }
    if (strcmp(name, "fast") == 0) {
        fast_init(&heap.fast, space, true);
        return &heap.fast.manager;
    }
    if (strcmp(name, "guarded") == 0) {
        guarded_init(&heap.guarded, space, true);
        return &heap.guarded.manager;
    }
    if (strcmp(name, "implicit") == 0)
        implicit_init(&heap.textbook, space, true);
    else if (strcmp(name, "explicit") == 0)
        explicit_init(&heap.textbook, space, true);
    else
        segregated_init(&heap.textbook, space, true);
    return &heap.textbook.manager;
}

const struct subject *subject_of_manager(const char *name, const char *settings, struct range space,
                                         const char **problem)
{
    static const struct subject subject = {allocate, reallocate, release, check, top};
    manager = start(name, space);
    *problem = manager ? NULL : "the heap is too small";
    if (manager && as_textbook(manager))
        *problem = textbook_configure(as_textbook(manager), settings);
    if (manager && as_guarded(manager) && SETTING(quarantine) != DEFAULT_BUDGET)
        guarded_set_budget(as_guarded(manager), SETTING(quarantine), CALLER);
    return *problem ? NULL : &subject;
}
