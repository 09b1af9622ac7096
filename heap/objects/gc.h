/* The `gc` manager: precise and generational.
 *
 * A new object is young: it is bumped into a space, and each young collection copies the
 * survivors to another. Old objects are collected by mark and sweep, and only a compaction moves
 * them. The write barrier remembers old slots that point to young objects, so a young collection
 * never has to search the old ones. */
#pragma once

#include "heap/objects/store.h"

struct gc {
    struct store old;
    struct root **roots;
    struct range nursery; /* holds the spaces, and objects pinned where they were born */
    struct range young, spare;
    addr_t bump;
    addr_t remembered; /* a list of old objects */
    unsigned pinned;
    bytes_t old_threshold; /* when the old objects hold this much, they are collected */
    bool is_crowded;       /* the young space is full, and its survivors fit nowhere */
    site_t collected_at;
};

/* Starts with no young spaces; until it has some, every object is born old. */
void gc_init(struct gc *gc, struct root **roots);

/* Makes `memory` a span of two young spaces. False if it is too small, or there are some. */
bool gc_use_spaces(struct gc *gc, struct range memory);

/* Whether an object of that size is born young. */
static inline bool gc_is_small(const struct gc *gc, bytes_t size)
{
    return size && size < (gc->young.end - gc->young.start) / 4;
}

/* A zeroed object; 0 if there is no room. The first may collect, and the second never does.
 * store_alloc() makes one that is old. */
addr_t gc_new(struct gc *gc, const struct type *type, site_t site);
addr_t gc_new_young(struct gc *gc, const struct type *type, site_t site);

/* The write barrier: `*slot = value`, for a field of `object`. */
void gc_write(struct gc *gc, addr_t object, addr_t *slot, addr_t value);

/* The object is old from now on, and stays where it is. */
void gc_pin(struct gc *gc, addr_t object);

/* Copies the young survivors to `to`, a part of the nursery that becomes the young space; or, if
 * `to` is NULL, makes them old. Refused, with nothing changed, if they would not fit. */
bool gc_collect_young(struct gc *gc, const struct range *to, site_t site);

/* Frees every object that the roots do not reach, and moves none. */
void gc_collect_all(struct gc *gc, site_t site);

/* Finishes a marking that has been begun, and gives the size of what it reaches. Frees nothing. */
bytes_t gc_measure(struct gc *gc, struct marking *marking);

/* Collects all, makes the young old if there is room, and slides the old objects together. A bad
 * pointer or a damaged guard is a finding, and then nothing moves. */
void gc_compact(struct gc *gc, site_t site);

static inline bool gc_is_object(addr_t pointer)
{
    return typed_is(pointer, SHADOW_COLLECTED);
}

enum {
    FLAG_PINNED = FLAG_MANAGERS
};

/* Whether an object is a block of the store, and not in the nursery. */
static inline bool gc_is_stored(addr_t object)
{
    return *shadow_of(object - TYPED_HEADER - GRANULE) == SHADOW_HEADER;
}

static inline bool gc_is_old(addr_t object)
{
    return TYPE_WORD(object) & FLAG_PINNED || gc_is_stored(object);
}

static inline bool gc_is_young(addr_t pointer)
{
    return gc_is_object(pointer) && !gc_is_old(pointer);
}

bool gc_is_remembered(addr_t object, const addr_t *slot);

/* Between the collector's own files. */
void gc_remember_fields(struct gc *gc, addr_t object);
void gc_remember_anew(const struct block *block, void *gc);
void gc_walk_nursery(struct gc *gc, block_visitor *visit, void *context);
