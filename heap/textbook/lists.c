/* `explicit` and `segregated`: doubly linked lists through the free blocks' payloads, one for each
 * size class. `explicit` is the case of a single class. */
#include "heap/finding.h"
#include "heap/textbook/core.h"

#include <string.h>

#define NEXT(block)     WORD(block)
#define PREVIOUS(block) WORD((block) + 4)

static addr_t next_in_list(addr_t block)
{
    return NEXT(block);
}

static unsigned class_of(const struct textbook *heap, bytes_t size)
{
    const bytes_t *largest = heap->settings.classes;
    while (*largest - 1 < size - 1) /* the closing 0 wraps, and so takes any size */
        largest++;
    return (unsigned)(largest - heap->settings.classes);
}

static void insert(struct textbook *heap, addr_t block)
{
    addr_t previous = 0, *link = &heap->lists[class_of(heap, size_of_block(block))];
    while (heap->settings.order == ADDRESS_ORDER && *link && *link < block) {
        previous = *link;
        link = &NEXT(previous);
    }
    NEXT(block) = *link;
    PREVIOUS(block) = previous;
    if (*link)
        PREVIOUS(*link) = block;
    *link = block;
}

static void remove(struct textbook *heap, addr_t block)
{
    addr_t next = NEXT(block), previous = PREVIOUS(block);
    if (previous)
        NEXT(previous) = next;
    else
        heap->lists[class_of(heap, size_of_block(block))] = next;
    if (next)
        PREVIOUS(next) = previous;
    if (heap->rover == block)
        heap->rover = next;
}

static addr_t search_list(struct textbook *heap, unsigned class, bytes_t size)
{
    addr_t head = heap->lists[class], from = head;
    if (heap->settings.fit == NEXT_FIT && heap->rover &&
        class_of(heap, size_of_block(heap->rover)) == class)
        from = heap->rover;
    addr_t block = search(heap, from, 0, next_in_list, size);
    return block ? block : search(heap, head, from, next_in_list, size);
}

static addr_t find(struct textbook *heap, bytes_t size)
{
    for (unsigned class = class_of(heap, size);; class ++) {
        addr_t block = heap->lists[class] ? search_list(heap, class, size) : 0;
        if (block)
            return heap->rover = block;
        if (!heap->settings.classes[class])
            return 0;
    }
}

/* A cycle shows as a wrong `previous`, so this ends. */
static const char *verify(struct textbook *heap, unsigned free_blocks, addr_t *where)
{
    unsigned listed = 0;
    for (unsigned class = 0; class < MOST_CLASSES; class ++) {
        addr_t previous = 0;
        for (addr_t block = heap->lists[class]; block; previous = block, block = NEXT(block)) {
            if (!is_in_heap(heap, block))
                return "a free list leads out of the heap";
            *where = block;
            if (is_allocated(block))
                return "an allocated block is on a free list";
            if (PREVIOUS(block) != previous)
                return "a free list's links disagree";
            if (class_of(heap, size_of_block(block)) != class)
                return "a block is on the wrong free list";
            listed++;
        }
    }
    *where = first_block(heap);
    return listed == free_blocks ? NULL : "the lists and the walk count different free blocks";
}

void textbook_walk_lists(const struct textbook *heap, void (*visit)(unsigned, const struct block *))
{
    for (unsigned class = 0; class < MOST_CLASSES; class ++) {
        addr_t previous = 0;
        for (addr_t at = heap->lists[class]; is_in_heap(heap, at) && PREVIOUS(at) == previous;
             previous = at, at = NEXT(at)) {
            struct block block = textbook_describe(at);
            visit(class, &block);
        }
    }
}

void explicit_init(struct textbook *heap, struct range space, bool mapped)
{
    static const struct manager_ops ops = {TEXTBOOK_OPS("explicit")};
    static const struct policy policy = {insert, remove, find, verify, false};
    textbook_init(heap, &ops, &policy, space, mapped);
}

void segregated_init(struct textbook *heap, struct range space, bool mapped)
{
    static const struct manager_ops ops = {TEXTBOOK_OPS("segregated")};
    static const struct policy policy = {insert, remove, find, verify, true};
    static const bytes_t classes[] = {16,  24,  32,  48,   64,   96,   128,  192,
                                      256, 384, 512, 1024, 2048, 4096, 16384};
    textbook_init(heap, &ops, &policy, space, mapped);
    memcpy(heap->settings.classes, classes, sizeof classes);
    heap->settings.fit = BEST_FIT;
}
