/* What lasts to the end of a C block: arena scopes, and roots.
 *
 * Each has a record in the block's frame. The compiler ends it on any ordinary way out, and
 * longjmp() ends those that were entered after its setjmp(). */
#pragma once

#include "heap/block.h"
#include "kernel/tasks/task.h"

/* Both lists have the newest first. A root's record starts like a struct root. */
struct scopes {
    struct cordon_scope *arenas, *roots;
    unsigned serial;
    void (*release_root)(addr_t *slot, site_t site); /* set by `refcount` */
    /* Set by `gc`: the size of the objects that a task's roots reach. */
    bytes_t (*bytes_collected_for)(const void *task);
};
extern struct scopes scopes;

struct cordon_scope_kind {
    void (*end)(struct cordon_scope *scope, site_t site);
};

/* `scope->subject` and `scope->kind` must be filled in. */
void scope_enter(struct cordon_scope *scope, struct cordon_scope **list);
void scope_leave(struct cordon_scope *scope, site_t site);

bool scope_is_open_over(const void *arena);
