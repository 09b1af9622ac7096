/* Splitting, merging and growing. No function here knows how a free block is found. */
#include "heap/textbook/core.h"

#include "hal/irq.h"
#include "hal/mem.h"
#include "heap/shadow/shadow.h"

static void set_tags(addr_t block, bytes_t size, unsigned allocated)
{
    HEADER(block) = size | allocated;
    FOOTER(block) = size | allocated;
}

/* The footer just before a block tells whether its neighbour is free, and where that starts. */
static bytes_t free_bytes_before(addr_t block)
{
    unsigned footer = WORD(block - BOTH_TAGS);
    return footer & ALLOCATED ? 0 : footer;
}

static bytes_t block_size_for(bytes_t payload)
{
    return MAX(round_up(payload + BOTH_TAGS, MIN_ALIGN), SMALLEST_BLOCK);
}

/* Frees `size` bytes at `block`, and merges them with either neighbour, both or neither. */
static addr_t merge(struct textbook *heap, addr_t block, bytes_t size)
{
    HEADER(block) = size; /* if this header is left behind, a second free sees that it is free */
    addr_t after = block + size;
    if (!is_allocated(after)) {
        heap->policy->remove(heap, after);
        size += size_of_block(after);
    }
    bytes_t before = free_bytes_before(block);
    if (before) {
        block -= before;
        heap->policy->remove(heap, block);
        size += before;
    }
    set_tags(block, size, 0);
    heap->policy->insert(heap, block);
    return block;
}

/* Makes `size` of the `whole` bytes at `block` an allocated block, and frees a useful rest. */
static void place(struct textbook *heap, addr_t block, bytes_t whole, bytes_t size)
{
    if (whole - size < heap->settings.split) {
        set_tags(block, whole, ALLOCATED);
    } else {
        set_tags(block, size, ALLOCATED);
        (void)merge(heap, block + size, whole - size);
    }
}

static bool move_break(struct textbook *heap, bytes_t step)
{
    if (step > heap->limit - heap->brk || (!heap->mapped && !mem_map_bottom(heap->brk + step)))
        return false;
    if (!heap->mapped)
        shadow_open(heap->brk, step);
    heap->brk += step;
    HEADER(heap->brk) = ALLOCATED; /* the epilogue */
    return true;
}

/* Grows the heap until its top block is free and has `size` bytes. Only the last step to the
 * limit may be less than a chunk. */
static addr_t grow(struct textbook *heap, bytes_t size)
{
    addr_t old_break = heap->brk;
    bytes_t missing = MAX(size - free_bytes_before(old_break), SMALLEST_BLOCK);
    if (!move_break(heap, MAX(missing, heap->settings.chunk)) && !move_break(heap, missing))
        return 0;
    return merge(heap, old_break, heap->brk - old_break);
}

void textbook_init(struct textbook *heap, const struct manager_ops *ops,
                   const struct policy *policy, struct range space, bool mapped)
{
    *heap = (struct textbook){
        .manager = {ops, MANAGER_TEXTBOOK},
        .policy = policy,
        .settings = {.chunk = 4096, .split = SMALLEST_BLOCK},
        .base = space.start,
        .brk = space.start,
        .limit = space.end,
        .mapped = mapped,
    };
    if (mapped)
        shadow_open(space.start, space.end - space.start);
    (void)move_break(heap, 2 * BOTH_TAGS);
    set_tags(heap->base + BOTH_TAGS, BOTH_TAGS, ALLOCATED); /* the prologue */
}

addr_t textbook_alloc(struct manager *self, bytes_t payload, bytes_t align, site_t site)
{
    (void)site;
    struct textbook *heap = as_textbook(self);
    if (payload > heap->limit - heap->base || align > heap->limit - heap->base)
        return 0;
    bytes_t size = block_size_for(payload), slack = align > MIN_ALIGN ? align + BOTH_TAGS : 0;
    irq_state state = irq_lock();
    addr_t block = heap->policy->find(heap, size + slack);
    if (!block)
        block = grow(heap, size + slack);
    if (block) {
        heap->policy->remove(heap, block);
        bytes_t whole = size_of_block(block), skip = 0;
        if (block % align) /* what is skipped has to be a block of its own */
            skip = round_up(block + SMALLEST_BLOCK, align) - block;
        if (skip) {
            set_tags(block, skip, 0);
            heap->policy->insert(heap, block);
            block += skip;
        }
        place(heap, block, whole - skip, size);
    }
    irq_unlock(state);
    return block;
}

bool textbook_size_of(struct manager *self, addr_t block, bytes_t *size)
{
    const struct textbook *heap = as_textbook(self);
    if (!is_in_heap(heap, block) || !is_allocated(block) || !has_sound_size(heap, block))
        return false;
    *size = size_of_block(block) - BOTH_TAGS;
    return HEADER(block) == FOOTER(block);
}

void textbook_free(struct manager *self, addr_t block, site_t site)
{
    (void)site;
    bytes_t payload;
    irq_state state = irq_lock();
    if (textbook_size_of(self, block, &payload))
        (void)merge(as_textbook(self), block, payload + BOTH_TAGS);
    irq_unlock(state);
}

bool textbook_resize(struct manager *self, addr_t block, bytes_t payload)
{
    struct textbook *heap = as_textbook(self);
    if (payload > heap->limit - heap->base)
        return false;
    irq_state state = irq_lock();
    bytes_t size = block_size_for(payload), whole = size_of_block(block);
    addr_t after = block + whole;
    if (size > whole) {
        bytes_t free_after = is_allocated(after) ? 0 : size_of_block(after);
        bool is_top = after + free_after == heap->brk;
        if (size <= whole + free_after || (is_top && grow(heap, size - whole))) {
            heap->policy->remove(heap, after);
            whole += size_of_block(after);
        }
    }
    if (size <= whole)
        place(heap, block, whole, size);
    irq_unlock(state);
    return size <= whole;
}

struct bounds textbook_bounds(struct manager *self)
{
    const struct textbook *heap = as_textbook(self);
    return (struct bounds){heap->base, heap->brk, heap->limit, heap->limit - heap->base, 0};
}
