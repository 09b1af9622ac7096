/* `implicit`: no list at all. A search walks every block, allocated or not. */
#include "heap/textbook/core.h"

/* Merging may have swallowed the block that the rover stood on. */
static void insert(struct textbook *heap, addr_t block)
{
    if (heap->rover > block && heap->rover < block_after(block))
        heap->rover = block;
}

/* So may the block before it, by growing in place. */
static void remove(struct textbook *heap, addr_t block)
{
    if (heap->rover == block)
        heap->rover = MAX(block - (WORD(block - BOTH_TAGS) & ~7U), first_block(heap));
}

static addr_t find(struct textbook *heap, bytes_t size)
{
    addr_t first = first_block(heap);
    addr_t from = heap->settings.fit == NEXT_FIT && heap->rover ? heap->rover : first;
    addr_t block = search(heap, from, heap->brk, block_after, size);
    if (!block)
        block = search(heap, first, from, block_after, size);
    return heap->rover = block;
}

void implicit_init(struct textbook *heap, struct range space, bool mapped)
{
    static const struct manager_ops ops = {TEXTBOOK_OPS("implicit")};
    static const struct policy policy = {.insert = insert, .remove = remove, .find = find};
    textbook_init(heap, &ops, &policy, space, mapped);
}
