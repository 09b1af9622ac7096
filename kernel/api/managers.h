/* Managers as a program or the monitor names them: by any pointer into their memory. */
#pragma once

#include "heap/manager.h"

/* NULL names the default heap. */
struct manager *manager_named_by(const void *memory);

/* The new arena's first address, or NULL. With no `buffer`, `size` is a limit. */
void *arenas_create(void *buffer, size_t size, site_t site);

/* Raises a finding unless `memory` is a live arena that no scope is using. */
void arenas_end(const void *memory, bool release, site_t site);

/* CORDON_ARENA_SCOPE, for an arena that exists. */
struct cordon_scope;
void arenas_enter_scope(struct cordon_scope *scope, void *arena);

bytes_t manager_bytes_used(const void *memory);

/* promote(), with each copy told to the observers. */
addr_t manager_promote(addr_t start, const struct type *type, struct manager *to, site_t site);

/* Pages for a manager's own state, in a span of that manager. NULL if there are none. */
void *manager_state_pages(bytes_t size);

/* That state, as the pointer that names its manager. NULL would name another, so it ends the run.
 */
void *manager_region(void *state);
