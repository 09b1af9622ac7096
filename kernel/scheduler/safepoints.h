/* Several tasks that share the collector. A task is at a *safepoint* while it has given way of its
 * own accord: then all its pointers to objects are roots or fields. */
#pragma once

#include "heap/site.h"

/* Before each new object. It counts against the task's limit. The collector has `in_use` bytes. */
void safepoints_before_object(bytes_t size, bytes_t in_use, site_t site);

/* Before a collection: waits until every other task that has objects is at a safepoint. */
void safepoints_await(void);
