/* What lasts to the end of a C block: arena scopes, and roots.
 *
 * Each has a record in the block's frame. The compiler ends it on any ordinary way out, and
 * longjmp() ends those that were entered after its setjmp(). */
#pragma once

#include "heap/block.h"
#include "kernel/include/cordon.h"

/* Both lists have the newest first. A root's record starts like a struct root. */
struct scopes {
    struct cordon_scope *arenas, *roots;
    unsigned serial;
    void (*release_root)(addr_t *slot, site_t site); /* set by `refcount` */
};
extern struct scopes scopes;

/* `scope->subject` and `scope->end` must be filled in. */
void scope_enter(struct cordon_scope *scope, struct cordon_scope **list);
void scope_leave(struct cordon_scope *scope, site_t site);

/* Who is running: 0 without a scheduler, and TASK_UNKNOWN under one that does not say. */
#define TASK_UNKNOWN ((const void *)1)
const void *scope_task(void);

unsigned scopes_mark(void);
void scopes_unwind(unsigned mark, site_t site);
