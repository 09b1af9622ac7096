/* Walking and checking a heap of boundary tags. */
#include "hal/irq.h"
#include "heap/finding.h"
#include "heap/textbook/core.h"

struct block textbook_describe(addr_t block)
{
    return (struct block){
        .state = is_allocated(block) ? BLOCK_ALLOCATED : BLOCK_REUSABLE,
        .extent = {block - ONE_TAG, block_after(block) - ONE_TAG},
        .start = block,
        .size = size_of_block(block) - BOTH_TAGS,
    };
}

void textbook_walk(struct manager *self, block_visitor *visit, void *context)
{
    const struct textbook *heap = as_textbook(self);
    irq_state state = irq_lock();
    for (addr_t at = first_block(heap); has_sound_size(heap, at); at = block_after(at)) {
        struct block block = textbook_describe(at);
        visit(&block, context);
    }
    irq_unlock(state);
}

static const char *find_fault(struct textbook *heap, addr_t *where)
{
    unsigned free_blocks = 0;
    bool previous_free = false;
    *where = heap->base + BOTH_TAGS;
    if (HEADER(*where) != (BOTH_TAGS | ALLOCATED) || FOOTER(*where) != HEADER(*where))
        return "the prologue was overwritten";
    for (*where = first_block(heap); *where < heap->brk; *where = block_after(*where)) {
        if (size_of_block(*where) % MIN_ALIGN)
            return "a block's size breaks the alignment";
        if (!has_sound_size(heap, *where))
            return "a block's size is out of range";
        if (HEADER(*where) != FOOTER(*where))
            return "a header differs from its footer";
        if (previous_free && !is_allocated(*where))
            return "two neighbours are both free";
        previous_free = !is_allocated(*where);
        free_blocks += previous_free;
    }
    if (HEADER(heap->brk) != ALLOCATED)
        return "the epilogue was overwritten";
    return heap->policy->verify ? heap->policy->verify(heap, free_blocks, where) : NULL;
}

bool textbook_check(struct manager *self, site_t site)
{
    addr_t where;
    irq_state state = irq_lock();
    const char *fault = find_fault(as_textbook(self), &where);
    irq_unlock(state);
    if (fault)
        finding_raise_damage(fault, where, site);
    return !fault;
}
