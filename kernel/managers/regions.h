/* Regions as a program or the monitor names them: by any pointer into them. */
#pragma once

#include "heap/manager.h"

/* NULL names the default heap. */
struct manager *region_manager(const void *region);

/* The new arena's first address, or NULL. With no `buffer`, `size` is a limit. */
void *region_new_arena(void *buffer, size_t size, site_t site);

/* Raises a finding unless `region` is a live arena that no scope is using. */
void region_end_arena(const void *region, bool release, site_t site);

/* CORDON_ARENA_SCOPE, for an arena that exists. */
struct cordon_scope;
void region_enter_scope(struct cordon_scope *scope, void *arena);

bytes_t region_used(const void *region);

/* Pages for a manager's own state, in a span of that manager. Ends the run if there are none. */
void *region_for_state(bytes_t size);
