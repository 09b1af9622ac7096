/* A finding: one memory bug, as data. The kernel turns it into words. */
#pragma once

#include "heap/block.h"

enum finding_kind {
    FINDING_INVALID_FREE,
    FINDING_USE_AFTER_FREE,
    FINDING_DOUBLE_FREE,
    FINDING_HEAP_OVERFLOW,
    FINDING_HEAP_CORRUPTION,
    FINDING_LEAK,
    FINDING_UNINITIALISED,
    FINDING_MISMATCH,
    FINDING_CONTAINER_OVERFLOW,
    FINDING_USE_AFTER_POISON,
    FINDING_USE_AFTER_TRANSFER,
    FINDING_STACK_BUFFER_OVERFLOW,
    FINDING_USE_AFTER_SCOPE,
    FINDING_STACK_OVERFLOW,
    FINDING_USE_AFTER_RETURN,
    FINDING_GLOBAL_OVERFLOW,
    FINDING_BAD_INDEX,
    FINDING_OVERLAP,
    FINDING_NULL,
    FINDING_CPU_FAULT,
    FINDING_MISALIGNED,
    FINDING_DEADLOCK,
    FINDING_KINDS,
};

enum action {
    ACTION_READ,
    ACTION_WRITE,
    ACTION_FREE,
    ACTION_OTHER, /* `detail` says what */
};

enum object_kind {
    OBJECT_NONE,
    OBJECT_BLOCK,
    OBJECT_LOCAL,
    OBJECT_GLOBAL,
    OBJECT_STACK,    /* somewhere on the stack */
    OBJECT_CONSTANT, /* outside RAM */
    OBJECT_RESERVED,
};

struct finding {
    enum finding_kind kind;
    enum action action;
    site_t site;
    addr_t address;
    bytes_t size;
    unsigned count;     /* of leaked blocks */
    addr_t culprit;     /* the first byte at fault */
    const char *detail; /* for ACTION_OTHER */
    bool is_late; /* the site is where it was noticed, as it always is for a heap-corruption */

    /* What lies at or next to the culprit. A variable uses only the block's start and size. */
    enum object_kind object;
    struct block block;
    const char *manager;
    site_t next_allocated; /* of the block after it, whose header is damaged */
    site_t sent;           /* of a block that was handed over */
    const char *name;      /* of a variable; not terminated */
    unsigned name_length;

    /* Of a value that was never set; `declared` also of a local whose function has returned. */
    const char *source; /* a sentence on where it comes from */
    site_t declared;    /* in the function whose local it is */
    int frame_offset;   /* of that local, from the top of its frame; 0 if it is in a register */
};

/* The layer above supplies this. It may end the run; if it returns, the caller must carry on
 * with nothing changed. Callers hold no lock unless they say so. */
void finding_raise(struct finding *finding);

/* The layer above supplies this too: it calls `job` on a stack that has room for a report; or not
 * at all, while the guards are not up yet. */
void finding_make_room(void (*job)(void *argument), void *argument);

/* Raises a finding that needs no more than these fields. */
void finding_raise_at(enum finding_kind kind, enum action action, addr_t address, site_t site);

/* Raises a heap-corruption: `detail` says which rule the bookkeeping at `address` breaks. */
void finding_raise_damage(const char *detail, addr_t address, site_t site);

/* Fills in the object at the culprit, unless that is done. It may walk a whole heap, so it is
 * left until a finding is known to be new. */
void finding_locate(struct finding *finding);
