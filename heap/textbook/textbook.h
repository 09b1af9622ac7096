/* The textbook allocators: one core of boundary tags, and three ways to find a free block.
 *
 *     | pad | prologue | block | block | ... | epilogue |
 *
 *     allocated   | size, 1 | payload ...           | size, 1 |
 *     free        | size, 0 | next | previous | ... | size, 0 |
 *                           ^ a block is known by this address
 *
 * They have no guards. They mask interrupts for a whole call, search included. */
#pragma once

#include "heap/manager.h"

enum {
    ONE_TAG = 4,
    BOTH_TAGS = 8,
    SMALLEST_BLOCK = 16,
    ALLOCATED = 1,
    MOST_CLASSES = 24,
};

struct textbook_settings {
    enum {
        FIRST_FIT,
        NEXT_FIT,
        BEST_FIT
    } fit;
    enum {
        LIFO_ORDER,
        ADDRESS_ORDER
    } order;
    bytes_t chunk; /* the heap grows by at least this */
    bytes_t split; /* a block is split if at least this remains */
    /* The largest block of each class but the last, which takes the rest. Ends with 0. */
    bytes_t classes[MOST_CLASSES];
};

struct textbook {
    struct manager manager;
    const struct policy *policy;
    struct textbook_settings settings;
    addr_t base, brk, limit;
    bool mapped;
    addr_t rover; /* where next fit goes on */
    addr_t lists[MOST_CLASSES];
};

static inline struct textbook *as_textbook(struct manager *manager)
{
    return manager->kind == MANAGER_TEXTBOOK ? CONTAINER_OF(manager, struct textbook, manager)
                                             : NULL;
}

/* How free blocks are found. The core tells it of every one that appears or disappears. */
struct policy {
    void (*insert)(struct textbook *heap, addr_t block);
    void (*remove)(struct textbook *heap, addr_t block);
    addr_t (*find)(struct textbook *heap, bytes_t size);
    /* NULL, or what is wrong with the policy's view of the heap's `free_blocks`. */
    const char *(*verify)(struct textbook *heap, unsigned free_blocks, addr_t *where);
    bool has_classes;
};

/* Each starts an empty heap. `space` and `mapped` are as for chunks_init(). */
void implicit_init(struct textbook *heap, struct range space, bool mapped);
void explicit_init(struct textbook *heap, struct range space, bool mapped);
void segregated_init(struct textbook *heap, struct range space, bool mapped);

/* Applies settings such as "fit=best chunk=512". Returns NULL, or what is wrong with them, with
 * nothing changed. */
const char *textbook_configure(struct textbook *heap, const char *settings);

/* Visits the free lists in order, with each list's number. `implicit` has none. */
void textbook_walk_lists(const struct textbook *heap,
                         void (*visit)(unsigned, const struct block *));
