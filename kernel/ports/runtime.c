#include "kernel/ports/runtime.h"

#include "hal/mem.h"
#include "heap/shadow/fake_frames.h"
#include "heap/shadow/globals.h"
#include "kernel/malloc/allocation.h"
#include "kernel/ports/settings.h"
#include "kernel/report/keep_going.h"

void (*runtime_report_more_leaks)(void);

static struct reset_hook *hooks;

static void poison(struct range range, enum shadow_code code)
{
    shadow_poison(range.start, range.end - range.start, code);
}

void runtime_guard_own_memory(void)
{
    poison(layout_reserved(), SHADOW_RESERVED);
    shadow_poison(layout_ram().start, STACK_END_BYTES, SHADOW_STACK_END);
}

void runtime_forget_stack(void)
{
    if (is_shadowed(layout_stack().start))
        poison(layout_stack(), SHADOW_OPEN);
    runtime_guard_own_memory();
}

void runtime_on_reset(struct reset_hook *hook)
{
    if (!hook->entered) {
        *hook = (struct reset_hook){hook->forget, hooks, true};
        hooks = hook;
    }
}

void runtime_reset(struct range region)
{
    for (; hooks; hooks = hooks->next) {
        hooks->entered = false;
        hooks->forget();
    }
    poison((struct range){layout_ram().start, region.start}, SHADOW_OPEN);
    poison(region, SHADOW_RED_ZONE);
    poison((struct range){region.end, layout_ram().end}, SHADOW_OPEN);
    runtime_guard_own_memory();
    mem_init(region);
    fake_frames_forget();
    globals_guard();
    runtime_report_more_leaks = NULL;
    annexes = NULL;
    allocation_start();
    if (SETTING(keep_going))
        keep_going_start();
}

void *runtime_set_aside(bytes_t size)
{
    addr_t start = mem_map(size);
    if (start)
        shadow_open(start, size);
    return pointer_to(start);
}

void runtime_give_back(void *pages, bytes_t size)
{
    shadow_poison(address_of(pages), size, SHADOW_FREED);
    mem_unmap(address_of(pages), size);
}
