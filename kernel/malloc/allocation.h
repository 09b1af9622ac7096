/* The one way into a heap and the one way out, for a program, libc and the monitor. */
#pragma once

#include "heap/manager.h"

/* Starts the default heap as the settings say. */
void allocation_start(void);

/* These set errno when there is no room. With a NULL manager, the block comes from the default
 * heap, unless an observer chooses another; and it goes back to the manager that owns it. */
void *allocate_from(struct manager *manager, bytes_t size, bytes_t align, site_t site);
void *reallocate(void *pointer, bytes_t size, site_t site);
void release_to(struct manager *manager, void *pointer, site_t site);

static inline void release(void *pointer, site_t site)
{
    release_to(NULL, pointer, site);
}

static inline void *allocate(bytes_t size, bytes_t align, site_t site)
{
    return allocate_from(NULL, size, align, site);
}

/* `count * size`, or a size that no heap has. */
static inline bytes_t array_size(bytes_t count, bytes_t size)
{
    return (count | size) >> 16 && size && count > ~0U / size ? ~0U : count * size;
}

/* The manager behind malloc(), in `space`. Each file of heaps/ supplies this, and one is linked. */
struct manager *default_heap_start(struct range space);

/* Gives a new guarded heap the settings' frames and quarantine. */
struct guarded;
void guarded_apply_settings(struct guarded *heap);

/* Cordon's malloc(), even in firmware that has one of its own. */
void *own_malloc(size_t size);

/* While this is not NULL, libc's own allocations go to it, and not to the program's heap. */
extern void *(*libc_allocator)(bytes_t size);
