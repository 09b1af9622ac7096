/* Commands that allocate and free, through the same entry and exit as a program. */
#include <string.h>

#include "kernel/api/managers.h"
#include "kernel/malloc/allocation.h"
#include "kernel/report/heap_reports.h"
#include "monitor/commands/commands.h"

enum {
    MOST_ROUNDS = 10000000
};

/* The default heap explains its first failure by itself. */
static void *allocate_on_bench(struct call *call, bytes_t size)
{
    struct bench *bench = call->bench;
    void *pointer = allocate_from(bench->heap, size, MIN_ALIGN, call->site);
    if (!pointer && bench->heap != default_manager && !bench->noted_full) {
        bench->noted_full = true;
        report_full(bench->heap, size, call->site);
    }
    return pointer;
}

void command_malloc(struct call *call)
{
    bytes_t size = words_value(&call->words, "the size");
    if (command_may_give(call))
        command_give(call, allocate_on_bench(call, size));
}

void command_calloc(struct call *call)
{
    bytes_t count = words_value(&call->words, "the count");
    bytes_t size = array_size(count, words_value(&call->words, "the size"));
    if (!command_may_give(call))
        return;
    void *pointer = allocate_on_bench(call, size);
    command_give(call, pointer ? memset(pointer, 0, size) : NULL);
}

void command_realloc(struct call *call)
{
    void *pointer = pointer_to(words_value(&call->words, "the address"));
    bytes_t size = words_value(&call->words, "the size");
    if (command_may_give(call))
        command_give(call, pointer ? reallocate(pointer, size, call->site)
                                   : allocate_on_bench(call, size));
}

void command_free(struct call *call)
{
    void *pointer = pointer_to(words_value(&call->words, "the address"));
    if (words_done(&call->words))
        release(pointer, call->site);
}

void command_churn(struct call *call)
{
    unsigned count = words_value(&call->words, "the count"), done = 0;
    bytes_t size = words_value(&call->words, "the size");
    if (count > MOST_ROUNDS)
        (void)words_fail(&call->words, "`churn` takes a count up to 10000000", "");
    if (!words_done(&call->words))
        return;
    struct manager *heap = call->bench->heap;
    addr_t bump = heap->ops->bounds(heap).bump;
    for (void *pointer; done < count && (pointer = allocate_on_bench(call, size)); done++)
        release(pointer, call->site);
    say("%u round%s moved the bump pointer by %u bytes\n", done, plural(done),
        heap->ops->bounds(heap).bump - bump);
}

void command_arena(struct call *call)
{
    bytes_t limit = words_optional(&call->words, "the limit", 0);
    if (command_may_give(call))
        command_give(call, arenas_create(NULL, limit, call->site));
}

void command_alloc(struct call *call)
{
    void *arena = pointer_to(words_value(&call->words, "the arena"));
    bytes_t size = words_value(&call->words, "the size");
    if (command_may_give(call))
        command_give(call, allocate_from(manager_named_by(arena), size, MIN_ALIGN, call->site));
}

void command_promote(struct call *call)
{
    addr_t object = words_value(&call->words, "the address");
    void *arena = pointer_to(words_optional(&call->words, "the arena", 0));
    struct manager *to = arena ? manager_named_by(arena) : call->bench->heap;
    if (command_may_give(call))
        command_give(call, pointer_to(manager_promote(object, NULL, to, call->site)));
}

void command_release(struct call *call)
{
    void *arena = pointer_to(words_value(&call->words, "the arena"));
    if (words_done(&call->words))
        arenas_end(arena, true, call->site);
}

void command_reset(struct call *call)
{
    if (!words_at_end(&call->words)) {
        void *arena = pointer_to(words_value(&call->words, "the arena"));
        if (words_done(&call->words))
            arenas_end(arena, false, call->site);
    } else if (monitor.reset_system && call->bench == &monitor.bench) {
        monitor.reset_system();
    } else {
        (void)words_fail(&call->words, "this heap is not the monitor's to reset", "");
    }
}
