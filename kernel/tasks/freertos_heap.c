/* pvPortMalloc() as guarded heaps, in the memory that FreeRTOS would have used: `ucHeap`, or
 * heap_5's regions. Memory that has no shadow is left to FreeRTOS's own code. heap_3 has none of
 * its own, and gets the default heap. */
#include <string.h>

#include "hal/mem.h"
#include "heap/guarded/leaks.h"
#include "heap/guarded/validate.h"
#include "kernel/malloc/allocation.h"
#include "kernel/ports/runtime.h"
#include "kernel/ports/settings.h"
#include "kernel/report/report.h"
#include "kernel/report/verdict.h"
#include "kernel/tasks/freertos.h"

enum {
    SMALLEST_PART = 64,
    MOST_REGIONS = 8, /* that are left to heap_5 */
};

struct region {
    char *start;
    size_t size;
};

struct statistics {
    size_t free_bytes, largest, smallest, free_blocks, least_free_bytes, allocations, frees;
};

struct part {
    struct guarded heap;
    struct leak_marks marks;
    struct part *next;
};

static struct {
    bool is_started;
    bool has_unchecked; /* memory that FreeRTOS's own code serves */
    struct part *parts;
    struct statistics counts;
} state;

#define EACH_PART(part) for (struct part * (part) = state.parts; part; (part) = (part)->next)

PUBLIC WEAK void vApplicationMallocFailedHook(void);
PUBLIC WEAK void *__real_pvPortMalloc(size_t size);
PUBLIC WEAK void __real_vPortFree(void *block);
PUBLIC WEAK size_t __real_xPortGetFreeHeapSize(void);

static struct part *part_holding(addr_t address)
{
    EACH_PART (part)
        if (address - (part->heap.chunks.first - TAG_BYTES) < part->heap.limit)
            return part;
    return NULL;
}

/* ---- All the parts as one manager */

static addr_t allocate_in(struct part *part, bytes_t size, bytes_t align, site_t site)
{
    addr_t start = guarded_alloc(&part->heap, size, align, site);
    if (start) {
        irq_state mask = irq_lock();
        state.counts.free_bytes -= chunk_size(chunk_of(start));
        state.counts.least_free_bytes = MIN(state.counts.least_free_bytes, state.counts.free_bytes);
        state.counts.allocations++;
        irq_unlock(mask);
    }
    return start;
}

/* A full part would give up its quarantine, so one with untouched room comes first. */
static addr_t allocate_in_parts(struct manager *self, bytes_t size, bytes_t align, site_t site)
{
    (void)self;
    addr_t start = 0;
    for (int pass = 0; pass < 2; pass++) {
        EACH_PART (part) {
            bool has_room = (part->heap.chunks.limit - part->heap.chunks.bump) / 2 > size;
            if (has_room == !pass && (start = allocate_in(part, size, align, site)))
                return start;
        }
    }
    return state.has_unchecked ? address_of(__real_pvPortMalloc(size)) : 0;
}

static bool size_of(struct manager *self, addr_t start, bytes_t *size)
{
    (void)self;
    struct manager *manager = part_holding(start) ? &part_holding(start)->heap.manager : NULL;
    return manager && manager->ops->size_of(manager, start, size);
}

static void free_in_parts(struct manager *self, addr_t start, site_t site)
{
    (void)self;
    struct part *part = part_holding(start);
    if (!part && state.has_unchecked) {
        __real_vPortFree(pointer_to(start));
        return;
    }
    irq_state mask = irq_lock();
    if (part && is_allocated(&part->heap, start)) {
        state.counts.free_bytes += chunk_size(chunk_of(start));
        state.counts.frees++;
    }
    irq_unlock(mask);
    if (part)
        guarded_free(&part->heap, start, site);
    else
        finding_raise_at(FINDING_INVALID_FREE, ACTION_FREE, start, site);
}

static void walk(struct manager *self, block_visitor *visit, void *context)
{
    (void)self;
    EACH_PART (part)
        guarded_walk(&part->heap, visit, context);
}

/* As if the parts' untouched spaces were one. */
static struct bounds bounds(struct manager *self)
{
    (void)self;
    struct bounds sum = {0};
    EACH_PART (part) {
        sum.end += part->heap.chunks.limit - part->heap.chunks.bump;
        sum.limit += part->heap.limit;
    }
    return sum;
}

static bool check(struct manager *self, site_t site)
{
    (void)self;
    EACH_PART (part)
        if (!guarded_check(&part->heap, site))
            return false;
    return true;
}

static bool holds(addr_t address)
{
    return part_holding(address);
}

static void begin(struct leak_scan *scan)
{
    EACH_PART (part)
        leaks_begin(scan, &part->marks);
}

static void reach(struct leak_scan *scan, addr_t pointer)
{
    EACH_PART (part)
        leaks_reach_in(scan, &part->marks, pointer);
}

static bool follow(struct leak_scan *scan)
{
    bool had_any = false;
    EACH_PART (part)
        had_any |= leaks_follow(scan, &part->marks);
    return had_any;
}

static void finish(struct leak_scan *scan, bool reached, block_visitor *visit, void *context)
{
    EACH_PART (part)
        leaks_finish(scan, &part->heap, reached, visit, context);
}

static const struct manager_ops ops = {
    "FreeRTOS",         true,         allocate_in_parts, .free = free_in_parts,
    .size_of = size_of, .walk = walk, .bounds = bounds,  .check = check};
static struct manager manager = {&ops, MANAGER_RTOS};
static struct annex annex = {&manager, holds, begin, reach, follow, finish};

/* ---- Starting */

/* False if the memory has no shadow. */
static bool add_part(addr_t start, bytes_t size)
{
    struct range space = {round_up(start, GRANULE), round_down(start + size, GRANULE)};
    if (!is_shadowed(start) || space.end > layout_ram().end) {
        state.has_unchecked = true;
        report_begin();
        report("cordon: FreeRTOS's heap at 0x%08x is outside Cordon's RAM, and goes unchecked\n",
               start);
        report_end(false);
        return false;
    }
    if (size < SMALLEST_PART)
        return true;
    struct part *part = pointer_to(mem_map(sizeof *part)), **last = &state.parts;
    if (!part)
        verdict_refuse("the region is too small: each of FreeRTOS's heaps takes 576 bytes of it");
    shadow_poison(space.start, space.end - space.start, SHADOW_RED_ZONE);
    guarded_init(&part->heap, space, true);
    guarded_apply_settings(&part->heap);
    part->marks = (struct leak_marks){&part->heap, .first_pending = ~0U};
    part->next = NULL;
    while (*last)
        last = &(*last)->next;
    *last = part;
    state.counts.least_free_bytes = state.counts.free_bytes +=
        part->heap.chunks.limit - part->heap.chunks.first;
    struct annex **link = &annexes;
    while (*link && *link != &annex)
        link = &(*link)->next;
    *link = &annex;
    return true;
}

/* `ucHeap` is static, but a first block shows where it starts, and the rest is what is then free.
 * A heap that does not say so much, or that is built on malloc(), is not taken over. */
COLD static void find_memory(void)
{
    port_ensure_started();
    state.is_started = true;
    char *first = __real_xPortGetFreeHeapSize ? __real_pvPortMalloc(GRANULE) : NULL;
    if (range_holds(mem_region(), address_of(first)))
        __real_vPortFree(first);
    else if (first)
        (void)add_part(address_of(first), GRANULE + __real_xPortGetFreeHeapSize());
}

/* NULL for the default heap. */
static struct manager *heap(void)
{
    if (unlikely(!state.is_started))
        find_memory();
    return state.parts || state.has_unchecked ? &manager : NULL;
}

RTOS_WRAPPER(void, vPortDefineHeapRegions, const struct region *regions)
{
    struct region left[MOST_REGIONS + 1] = {0}, *next = left;
    port_ensure_started();
    state.is_started = true;
    for (; regions->size; regions++)
        if (!add_part(address_of(regions->start), regions->size) && next < left + MOST_REGIONS)
            *next++ = *regions;
    if (next > left)
        __real_vPortDefineHeapRegions(left);
}

/* ---- FreeRTOS's functions */

static void *allocate_or_tell(size_t size, site_t site)
{
    struct manager *from = heap() ? &manager : default_manager;
    void *block = size ? allocate_from(from, size, MIN_ALIGN, freertos_site(site)) : NULL;
    if (!block && vApplicationMallocFailedHook && (!state.has_unchecked || !size))
        vApplicationMallocFailedHook();
    return block;
}

PUBLIC void *__wrap_pvPortMalloc(size_t size)
{
    return allocate_or_tell(size, CALLER);
}

PUBLIC void *__wrap_pvPortCalloc(size_t count, size_t size)
{
    void *block = allocate_or_tell(array_size(count, size), CALLER);
    return block ? memset(block, 0, count * size) : NULL;
}

PUBLIC void __wrap_vPortFree(void *block)
{
    release_to(heap(), block, freertos_site(CALLER));
}

/* A request may evict the quarantine, so that counts as free. */
PUBLIC size_t __wrap_xPortGetFreeHeapSize(void)
{
    bool asks_real = !heap() || state.has_unchecked;
    return state.counts.free_bytes +
           (asks_real && __real_xPortGetFreeHeapSize ? __real_xPortGetFreeHeapSize() : 0);
}

RTOS_WRAPPER(size_t, xPortGetMinimumEverFreeHeapSize, void)
{
    bool asks_real = (!heap() || state.has_unchecked) && __real_xPortGetMinimumEverFreeHeapSize;
    return state.counts.least_free_bytes +
           (asks_real ? __real_xPortGetMinimumEverFreeHeapSize() : 0);
}

RTOS_WRAPPER(void, xPortResetHeapMinimumEverFreeHeapSize, void)
{
    state.counts.least_free_bytes = state.counts.free_bytes;
    if (state.has_unchecked)
        __real_xPortResetHeapMinimumEverFreeHeapSize();
}

struct holes {
    struct statistics *statistics;
    addr_t start; /* of the hole that the walk is in */
};

static void end_hole(struct holes *holes, addr_t end)
{
    struct statistics *statistics = holes->statistics;
    if (end > holes->start) {
        statistics->largest = MAX(statistics->largest, end - holes->start);
        statistics->smallest = statistics->free_blocks++
                                   ? MIN(statistics->smallest, end - holes->start)
                                   : end - holes->start;
    }
}

static void find_holes(const struct block *block, void *context)
{
    struct holes *holes = context;
    if (block->state == BLOCK_ALLOCATED || block->state == BLOCK_DAMAGED) {
        end_hole(holes, block->extent.start);
        holes->start = block->extent.end;
    }
}

RTOS_WRAPPER(void, vPortGetHeapStats, struct statistics *statistics)
{
    *statistics = (struct statistics){0};
    if ((!heap() || state.has_unchecked) && __real_vPortGetHeapStats)
        __real_vPortGetHeapStats(statistics);
    statistics->free_bytes += state.counts.free_bytes;
    statistics->least_free_bytes += state.counts.least_free_bytes;
    statistics->allocations += state.counts.allocations;
    statistics->frees += state.counts.frees;
    EACH_PART (part) {
        struct holes holes = {statistics, part->heap.chunks.first};
        guarded_walk(&part->heap, find_holes, &holes);
        end_hole(&holes, part->heap.chunks.limit);
    }
}
