/* The `refcount` manager: an object's count is the number of slots that point to it.
 *
 * An object that reaches zero waits in a queue, and releases its own fields when its turn comes.
 * So freeing a long chain needs no recursion.  Not for interrupt handlers. */
#pragma once

#include "heap/objects/store.h"

/* A queued object's count is zero, so its word links the queue. */
#define COUNT_OF(object) LINK(object)

struct refcount {
    struct store store;
    struct root **roots;
    addr_t queue, *queue_tail;
    unsigned max_count;
    void (*on_release)(addr_t object); /* told of each count that goes down; may be NULL */
};

/* Starts empty, and takes pages from `mem` unless the store is given a segment and told not to. */
void refcount_init(struct refcount *heap, struct root **roots);

/* A zeroed object with a count of 0, to be assigned to a slot. 0 if there is no room. */
addr_t refcount_new(struct refcount *heap, const struct type *type, site_t site);

/* `*slot = value`. Refused, with nothing changed, if `value` is queued or its count is full. */
bool refcount_assign(struct refcount *heap, addr_t *slot, addr_t value);

/* Frees the first object in the queue. False if there is none. */
bool refcount_process(struct refcount *heap, site_t site);

bool refcount_is_queued(addr_t object);
unsigned refcount_of(addr_t object);

/* Recounts every slot, and returns the first object with a different count, or 0. With `strict`
 * false, a higher count passes: a slot that is neither a root nor a field may hold the object. */
addr_t refcount_recount(struct refcount *heap, bool strict);

/* Visits the objects that only their own kind keeps alive, or nothing at all. The manager's
 * `collect` frees them. `visit` must not use the heap. */
void refcount_visit_leaked(struct refcount *heap, block_visitor *visit, void *context);

/* Raises a double-free if a slot's `pointer` is to an object that has gone. */
void refcount_check_release(struct refcount *heap, addr_t pointer, site_t site);
