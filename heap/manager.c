#include "heap/manager.h"

#include <string.h>

#include "hal/mem.h"
#include "heap/shadow/shadow.h"

struct manager *default_manager;
struct manager *(*span_lookup)(addr_t address);
struct annex *annexes;

struct annex *annex_of(addr_t address)
{
    struct annex *annex = annexes;
    while (annex && !annex->holds(address))
        annex = annex->next;
    return annex;
}

addr_t manager_realloc(struct manager *self, addr_t start, bytes_t size, site_t site, bool *full)
{
    const struct manager_ops *ops = self->ops;
    bytes_t old_size;
    if (!ops->size_of(self, start, &old_size) ||
        (ops->is_damaged && ops->is_damaged(self, start))) {
        ops->free(self, start, site); /* raises the finding that says why */
        return 0;
    }
    if (ops->resize && ops->resize(self, start, size))
        return start;
    addr_t moved = ops->alloc(self, size, MIN_ALIGN, site);
    if (!moved) {
        *full = true;
        return 0;
    }
    memcpy(pointer_to(moved), pointer_to(start), MIN(old_size, size));
    ops->free(self, start, site);
    return moved;
}

struct search {
    addr_t address;
    bytes_t distance;
    struct block *best;
};

/* A live block wins a tie: an overflow is likelier than a wild use of a dead neighbour. */
static void keep_nearest(const struct block *block, void *context)
{
    struct search *search = context;
    addr_t address = search->address, end = block->start + block->size;
    bytes_t distance = 0;
    if (address < block->start)
        distance = block->start - address;
    else if (address >= end)
        distance = address - end + 1;
    if (distance > 2 * GRANULE && range_holds(block->extent, address)) /* in its own wide guard */
        distance = 2 * GRANULE + distance / 16;
    if (block->state == BLOCK_REUSABLE && (distance || *shadow_nearest(address) == SHADOW_RED_ZONE))
        distance += 4 * GRANULE;
    if (distance < search->distance ||
        (distance == search->distance && block->state == BLOCK_ALLOCATED)) {
        search->distance = distance;
        *search->best = *block;
    }
}

bool manager_locate(struct manager *self, addr_t address, struct block *found)
{
    struct search search = {address, ~0U, found};
    self->ops->walk(self, keep_nearest, &search);
    return search.distance != ~0U;
}

static void add_to_totals(const struct block *block, void *context)
{
    struct totals *totals = context;
    bytes_t bytes = block->extent.end - block->extent.start;
    totals->blocks[block->state]++;
    totals->bytes[block->state] += bytes;
    if (block->state == BLOCK_ALLOCATED)
        totals->payload += block->size;
    if (block->state == BLOCK_REUSABLE) {
        bool is_top = block->extent.end == totals->bounds.bump;
        totals->largest_hole = MAX(totals->largest_hole, bytes + (is_top ? totals->untouched : 0));
    }
}

void manager_totals(struct manager *self, struct totals *totals)
{
    struct bounds bounds = self->ops->bounds(self);
    addr_t end = self == default_manager ? MIN(bounds.end, mem_top().start) : bounds.end;
    bytes_t room = round_down(end - MIN(end, bounds.bump), MIN_ALIGN);
    *totals = (struct totals){.bounds = bounds, .untouched = room, .largest_hole = room};
    self->ops->walk(self, add_to_totals, totals);
    if (bounds.limit && totals->largest_hole > bounds.limit) /* where wide blocks have been */
        totals->largest_hole = bounds.limit;
}
