#include "kernel/ports/board/timeline.h"

#include <string.h>

#include "hal/emulator.h"
#include "hal/irq.h"
#include "hal/mem.h"
#include "heap/guarded/guarded.h"
#include "heap/shadow/shadow.h"
#include "kernel/console/console.h"
#include "kernel/malloc/observers.h"
#include "kernel/ports/port.h"
#include "kernel/ports/settings.h"
#include "kernel/report/verdict.h"
#include "kernel/tasks/task.h"

enum {
    FRAMES = 4,
    TAG_OF_UNGUARDED = 4,
    MOST_POINTERS = 20000,
    LONGEST_NAME = 24,
};

struct timeline {
    struct watcher watcher;
    struct observer observer;
    addr_t bump;
    unsigned events;
    bool has_news_of_leaks;
};

static struct timeline *timeline(void)
{
    return CONTAINER_OF(watcher, struct timeline, watcher);
}

/* ---- Rows. A long run sends millions, so they do not go through format(). */

static void send_row(char kind, const char *name, const unsigned *numbers, unsigned count)
{
    char row[2 + LONGEST_NAME + 9 * (4 + FRAMES) + 1], *end = row + sizeof row, *at = end;
    *--at = '\n';
    while (count) {
        unsigned number = numbers[--count];
        do
            *--at = "0123456789abcdef"[number % 16];
        while (number /= 16);
        *--at = ' ';
    }
    size_t length = name ? strnlen(name, LONGEST_NAME) : 0;
    memcpy(at -= length, name ? name : "", length);
    *--at = kind;
    irq_state state = irq_lock();
    console_write(CHANNEL_RECORD, at, (size_t)(end - at));
    irq_unlock(state);
}

void timeline_send_extent(struct range carved)
{
    send_row('B', NULL, (unsigned[]){carved.start, carved.end}, 2);
}

void timeline_send_change(enum change change, const struct block *block, const char *space,
                          const site_t *sites, unsigned count)
{
    unsigned numbers[4 + FRAMES] = {block->start, block->size, block->start - block->extent.start,
                                    block->extent.end - block->start};
    unsigned used = change == CHANGE_ALLOCATED || change == CHANGE_CLEARED ? 4 : 1;
    for (unsigned i = 0; i < count && site_kind(sites[i]) != SITE_NONE; i++)
        numbers[used++] =
            site_kind(sites[i]) == SITE_CODE ? site_instruction(sites[i]) : site_key(sites[i]);
    send_row("AQRLC"[change], space, numbers, used);
}

/* ---- Changes */

static void widen(const struct block *block, void *context)
{
    struct range *carved = context;
    *carved = (struct range){MIN(carved->start, block->extent.start), block->extent.end};
}

/* A textbook heap's first and last words are in no block. */
static void follow_bump(struct bounds bounds)
{
    if (bounds.bump == timeline()->bump)
        return;
    timeline()->bump = bounds.bump;
    struct range carved = {bounds.base, bounds.bump};
    if (default_manager->kind == MANAGER_TEXTBOOK) {
        carved.start = bounds.bump;
        default_manager->ops->walk(default_manager, widen, &carved);
    }
    timeline_send_extent(carved);
}

static const char *space_of(addr_t start)
{
    struct manager *owner = annex_of(start) ? annex_of(start)->manager : manager_of(start);
    struct bounds bounds = default_manager->ops->bounds(default_manager);
    if (owner != default_manager || owner->kind == MANAGER_ARENA)
        return owner->ops->name;
    if (start < bounds.base || start > bounds.bump)
        return "lab";
    follow_bump(bounds);
    return NULL;
}

static void send_present(const struct block *block, void *unused)
{
    (void)unused;
    if (block->state == BLOCK_REUSABLE)
        return;
    timeline_send_change(CHANGE_ALLOCATED, block, space_of(block->start), &block->allocated, 1);
    if (block->state == BLOCK_QUARANTINED)
        timeline_send_change(CHANGE_QUARANTINED, block, NULL, &block->freed, 1);
}

static void send_heap(unsigned left_out)
{
    timeline()->bump = 0;
    send_row('S', default_manager->ops->name, &left_out, 1);
    default_manager->ops->walk(default_manager, send_present, NULL);
}

/* The time that this takes is no part of the run, for the fuse or the clock. */
static void tell(enum change change, const struct block *block, site_t site)
{
    timeline()->has_news_of_leaks |= change == CHANGE_LOST;
    if (!console.framed || (change != CHANGE_LOST && timeline()->events++ >= SETTING(most_events)))
        return;
    irq_state state = irq_lock();
    port_pause();
    site_t sites[FRAMES] = {site};
    if (site_kind(site) == SITE_CODE && change != CHANGE_REUSABLE)
        backtrace_caller_finder()(site, sites + 1, FRAMES - 1);
    const char *space = change == CHANGE_ALLOCATED ? space_of(block->start) : NULL;
    timeline_send_change(change, block, space, sites, FRAMES);
    port_resume();
    irq_unlock(state);
}

/* The heaps without guards have no watcher of their own, so as to stay fast and plain. */
static void before_call(struct heap_call *call)
{
    if (call->old && !call->size && !heap_call_manager(call)->ops->guards)
        watch_change(CHANGE_REUSABLE, call->old, call->site);
}

static void after_call(const struct heap_call *call)
{
    struct block block = {.start = call->start};
    if (call->manager->ops->guards ||
        !call->manager->ops->size_of(call->manager, call->start, &block.size))
        return;
    if (call->old)
        watch_change(CHANGE_REUSABLE, call->old, call->site);
    block.extent.start = call->start - TAG_OF_UNGUARDED;
    block.extent.end = block.extent.start + round_up(TAG_OF_UNGUARDED + block.size, MIN_ALIGN);
    tell(CHANGE_ALLOCATED, &block, call->site);
}

void timeline_start(void)
{
    struct timeline *state = watcher ? timeline() : pointer_to(mem_map(sizeof *state));
    if (!state)
        verdict_refuse("the heap is too full to start a timeline");
    if (!watcher)
        *state = (struct timeline){{tell}, {before_call, after_call}};
    state->events = 0;
    watcher = &state->watcher;
    observers_add(&state->observer);
    if (as_guarded(default_manager))
        as_guarded(default_manager)->is_detailed = true;
    send_heap(0);
}

/* ---- Pointers */

/* The command knows the blocks and the globals, and drops what lies in neither. */
static void send_pointers_in(struct range range, unsigned *room)
{
    for (addr_t at = round_up(range.start, 4); at + 4 <= range.end && *room; at += 4) {
        if (shadow_allows(shadow_of(at), at % GRANULE + 3) &&
            (range_holds(mem_region(), WORD(at)) || (annexes && annex_of(WORD(at))))) {
            send_row('P', NULL, (unsigned[]){at, WORD(at)}, 2);
            --*room;
        }
    }
}

void timeline_send_pointers(bool is_for_leak)
{
    if (!watcher || !console.framed || (is_for_leak && !timeline()->has_news_of_leaks))
        return;
    emulator_ignore();
    irq_state state = irq_lock();
    port_pause();
    timeline()->has_news_of_leaks = false;
    if (timeline()->events > SETTING(most_events)) {
        send_heap(timeline()->events - SETTING(most_events));
        timeline()->events = SETTING(most_events);
    }
    unsigned room = MOST_POINTERS;
    send_row('V', NULL, NULL, 0);
    send_pointers_in(layout_globals(), &room);
    send_pointers_in((struct range){mem_region().start, mem.bottom_end}, &room);
    send_pointers_in(mem_top(), &room);
    if (!room)
        send_row('X', NULL, NULL, 0);
    port_resume();
    irq_unlock(state);
}
