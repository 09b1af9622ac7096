/* The one hook on malloc, realloc and free. Recording, arena scopes and going on after a finding
 * each have an observer, and none needs to know of the others. */
#pragma once

#include "heap/manager.h"

/* Every call is described like a realloc: a malloc has no `old`, and a free no `size`. */
struct heap_call {
    struct manager *manager; /* NULL until it is known */
    addr_t old, start;
    bytes_t size;
    site_t site;
    bytes_t old_size; /* if an observer has looked it up */
    bool is_choosy;   /* the caller has named the manager, and wants NULL at a task's limit */
    bool is_refused;  /* by an observer: nothing is done, and a request gives NULL */
};

/* The manager that a free or a realloc is for, or that a malloc has so far. */
static inline struct manager *heap_call_manager(const struct heap_call *call)
{
    return call->manager ? call->manager : manager_of(call->old);
}

/* Either function may be NULL. Both may be called in an interrupt handler. */
struct observer {
    /* Before every call. It may change the site, and for a malloc whose manager is NULL choose one.
     */
    void (*before)(struct heap_call *call);
    /* After a call that has given a block, at `start`. */
    void (*after)(const struct heap_call *call);
    struct observer *next;
};

/* The list is empty again whenever the default heap starts afresh. */
extern struct observer *observers;

/* Adding one twice is harmless. */
void observers_add(struct observer *observer);

/* The same for one that chooses a manager, which the others need to know. */
void observers_add_first(struct observer *observer);

void observers_before(struct heap_call *call);
void observers_after(const struct heap_call *call);

/* Carries out a request between those two. 0 if it is refused, or there is no room. */
HOT addr_t observers_allocate(struct heap_call *call, bytes_t align)
{
    if (observers)
        observers_before(call);
    if (call->is_refused)
        return 0;
    if (!call->manager)
        call->manager = default_manager;
    call->start = call->manager->ops->alloc(call->manager, call->size, align, call->site);
    if (likely(call->start) && observers)
        observers_after(call);
    return call->start;
}
