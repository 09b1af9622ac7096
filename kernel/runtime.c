#include "kernel/runtime.h"

#include "hal/mem.h"
#include "heap/shadow.h"
#include "kernel/allocation.h"

static struct reset_hook *hooks;

static void poison(struct range range, enum shadow_code code)
{
    shadow_poison(range.start, range.end - range.start, code);
}

static void poison_own_memory(void)
{
    poison(layout_reserved(), SHADOW_RESERVED);
    shadow_poison(layout_ram().start, NULL_PAGE, SHADOW_NULL_ALIAS);
}

void runtime_forget_stack(void)
{
    poison(layout_stack(), SHADOW_OPEN);
    poison_own_memory();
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
    poison_own_memory();
    mem_init(region);
    allocation_start();
}
